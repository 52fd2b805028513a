#include "compiler/lowering/all_rules.h"
#include "compiler/lowering/kernel_rules.h"
#include "compiler/lowering/lib/math.h"
#include "compiler/lowering/lib/matmul.h"
#include "compiler/lowering/lib/rearrange.h"
#include "compiler/lowering/lib/windows.h"
#include "compiler/lowering/op.h"
#include "compiler/lowering/rules.h"
#include "framework/ops/convolution_ops.h"
#include "framework/ops/epilogue_ops.h"
#include "framework/ops/precision.h"

namespace runnel::lowering {
namespace {

// Whether the convolution is best generated as a matmul over patches. Large patches do not suit,
// since copying each input element into many of them costs more than the matmul saves.
bool SuitsMatMul(const ConvolutionPlan& plan) {
  constexpr int64_t kMostPatchElements = 48;
  const int64_t depth = plan.window.taps() * plan.in_channels;
  return plan.groups == 1 && (plan.window.taps() == 1 || depth <= kMostPatchElements) &&
         !IsLargeMatMul(plan.window.output_pixels(), depth, plan.out_channels);
}

// Each output channel sums the taps of one input channel.
Array ConvolveDepthwise(Array patches, Array filter, const Dims& dims) {
  const Dims &whole = patches.dims(),
             each_tap = ir::Join(ir::Part(dims, 0, 3),
                                 Dims{whole[5], dims[3].constant() / whole[5].constant()});
  const Array weights = Reshape(filter, {whole[3], whole[4], each_tap[3], each_tap[4]});
  return Reshape(CombineTaps(Opcode::kAdd, whole[3].constant(), whole[4].constant(),
                             [&](int64_t row, int64_t column) {
                               const Array weight =
                                   Reshape(Slice(Slice(weights, 0, row, 1), 1, column, 1),
                                           ir::Part(each_tap, 3));
                               return Spread(Tap(patches, row, column), each_tap, AxisRange(0, 4)) *
                                      BroadcastTo(weight, each_tap);
                             }),
                 dims);
}

// With a stride of 1 the input's size may vary, since the output's differs from it by a constant.
Dim OutputSize(Op& op, const Dim& input, const WindowAxis& axis) {
  if (axis.stride == 1 && axis.output > 0) return input + (axis.output - axis.input);
  op.assume().Pin(input);
  return axis.output;
}

absl::Status Convolve(Op& op) {
  const auto& plan = op.plan<ConvolutionPlan>();
  const Epilogue epilogue = Epilogue::FromAttrs(op.node().attrs);
  const Array x = op.input(0), filter = op.input(1), residual = op.input(op.num_inputs() - 1);
  const Dims dims = {x.dims()[0], OutputSize(op, x.dims()[1], plan.window.height()),
                     OutputSize(op, x.dims()[2], plan.window.width()), plan.out_channels};
  if (epilogue.has_residual && !op.assume().Equal(residual.dims(), dims))
    return CallKernelOverBatch(op, 0);
  for (const Dim& dim : ir::Join({x.dims()[3]}, filter.dims())) op.assume().Pin(dim);
  if (epilogue.has_bias) op.assume().Pin(op.input(2).size());
  if (epilogue.has_normalization) {
    for (const Dim& dim : op.input(epilogue.normalization_input()).dims()) op.assume().Pin(dim);
  }
  const bool is_depthwise =
      plan.groups > 1 && plan.group_inputs() == 1 && plan.window.taps() <= kMostUnrolledTaps;
  const bool has_narrow_factors =
      PrecisionOf(op.node().attrs) != Precision::kExact &&
      RepaysNarrowFactors(plan.window.output_pixels(), plan.window.taps(), plan.in_channels,
                          plan.out_channels);
  const bool is_generated = op.context().stands_alone ? plan.groups == 1 || is_depthwise
                                                      : SuitsMatMul(plan) && !has_narrow_factors &&
                                                            !OnlyKernelsShare(filter, 1);
  const bool is_empty =
      std::min({plan.window.input_pixels(), plan.in_channels, plan.output.num_elements()}) == 0;
  if (!ir::kRealArithmeticTypes.contains(x.dtype()) || !is_generated || is_empty)
    return CallKernel(op, {dims});
  const Array patches = Patches(x, plan.window, dims, x.Number(0));
  const Dim depth = plan.window.taps() * plan.in_channels;
  Array y = is_depthwise
                ? ConvolveDepthwise(patches, filter, dims)
                : Reshape(Multiply(Reshape(patches, {ir::Product(ir::Part(dims, 0, 3)), depth}),
                                   Reshape(filter, {depth, plan.out_channels})),
                          dims);
  if (epilogue.has_bias) y = y + BroadcastTo(op.input(2), dims);
  if (epilogue.has_normalization)
    y = Normalize(y, op.input(epilogue.normalization_input()), epilogue.divides);
  if (epilogue.has_residual) y = y + Reshape(residual, dims);
  return op.Return(Activate(epilogue.activation, y, epilogue.alpha));
}

}  // namespace

void AddConvolutionRules(Rules& rules) {
  for (const std::string_view op : {"Conv2D", "DepthwiseConv2dNative"})
    rules.Add({op, WithEpilogue(op)}, {Convolve});
}

}  // namespace runnel::lowering

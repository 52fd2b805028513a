#include "compiler/lowering/convolution_rules.h"

#include "compiler/lowering/kernel_rules.h"
#include "compiler/lowering/lib/indexing.h"
#include "compiler/lowering/lib/math.h"
#include "compiler/lowering/lib/products.h"
#include "compiler/lowering/lib/rearrange.h"
#include "compiler/lowering/op.h"
#include "framework/ops/convolution_ops.h"
#include "framework/ops/epilogue_ops.h"

namespace runnel::lowering {
namespace {

// Any other would copy each input element into many patches, at more cost than the product saves.
bool IsProduct(const ConvolutionPlan& plan) {
  constexpr int64_t kMostPatchElements = 48;
  const int64_t depth = plan.window.taps() * plan.in_channels;
  return plan.groups == 1 &&
         std::min({plan.window.input_pixels(), depth, plan.output.num_elements()}) > 0 &&
         (plan.window.taps() == 1 || depth <= kMostPatchElements) &&
         !IsLargeProduct(plan.window.output_pixels(), depth, plan.out_channels);
}

// [batch, rows, columns, window's rows, window's columns, channels].
Array Patches(Array x, const Window& window, const Dims& output) {
  const WindowAxis &down = window.height(), &across = window.width();
  const Dim batch = x.dims()[0], channels = x.dims()[3];
  const auto margins = [](const WindowAxis& axis) {
    return axis.pad_before + std::max<int64_t>(axis.overhang(), 0);
  };
  const Dims whole = {batch, x.dims()[1] + margins(down), x.dims()[2] + margins(across), channels},
             strides = Layout::Dense(whole).strides;
  if (whole != x.dims())
    x = UpdateAt(Splat(x.Number(0), whole), x,
                 {down.pad_before * strides[1] + across.pad_before * strides[2], strides}, {});
  return View(x, {batch, output[1], output[2], down.size, across.size, channels},
              {0,
               {strides[0], down.stride * strides[1], across.stride * strides[2],
                down.dilation * strides[1], across.dilation * strides[2], 1}});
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
  if (!ir::kRealArithmeticTypes.contains(x.dtype()) || !IsProduct(plan))
    return CallKernel(op, {dims});
  const Dim depth = plan.window.taps() * plan.in_channels;
  Array y = Reshape(
      Multiply(Reshape(Patches(x, plan.window, dims), {ir::Product(ir::Part(dims, 0, 3)), depth}),
               Reshape(filter, {depth, plan.out_channels})),
      dims);
  if (epilogue.has_bias) y = y + BroadcastTo(op.input(2), dims);
  if (epilogue.has_residual) y = y + Reshape(residual, dims);
  return op.Return(Activate(epilogue.activation, y, epilogue.alpha));
}

}  // namespace

void AddConvolutionRules(Rules& rules) {
  for (const std::string_view op : {"Conv2D", "DepthwiseConv2dNative"})
    rules.Add({op, WithEpilogue(op)}, {Convolve});
}

}  // namespace runnel::lowering

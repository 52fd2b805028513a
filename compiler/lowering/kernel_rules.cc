#include "compiler/lowering/kernel_rules.h"

#include <string>

#include "framework/ops/epilogue_ops.h"

namespace runnel::lowering {
namespace {

Rule OverBatch(int data, int batched_outputs = 1) {
  return {[=](Op& op) { return CallKernelOverBatch(op, data, batched_outputs); }};
}

}  // namespace

absl::Status CallKernel(Op& op, const std::vector<Dims>& outputs) {
  if (op.context().gpu != nullptr && !op.node().on_device)
    return Unimplemented("its kernel runs on the CPU");
  if (op.context().stands_alone) return Unimplemented("only the executor has a kernel for it");
  ir::Values operands;
  for (int i = 0; i < op.num_inputs(); ++i) operands.push_back(op.input(i).value());
  // The host queues a GPU's whole call before any of it runs, so it knows no value but constants.
  for (const int input : op.step().shape_values) {
    const Array value = op.input(input);
    if (op.context().gpu == nullptr || !kIndexTypes.contains(value.dtype())) continue;
    RETURN_IF_ERROR(op.Known(input).status());
    operands[input] = op.builder().Constant(
        IntegerTensor(value.dtype(), op.assume().Example(value.dims()), op.Constants(input)));
  }
  std::vector<ir::Type> types;
  for (int i = 0; i < op.num_outputs(); ++i) types.push_back({op.output_dtype(i), outputs[i]});
  std::vector<const Step*>& callees = op.context().callees;
  const ir::Instruction& call =
      op.builder().Add(Opcode::kLibraryCall, operands, types,
                       {.callee = static_cast<int>(callees.size()), .text = op.node().op});
  callees.push_back(&op.step());
  Items results;
  for (const auto& result : call.results) results.push_back(Array(op.builder(), result.get()));
  return op.ReturnAll(results);
}

absl::Status CallKernelOverBatch(Op& op, int data, int batched_outputs) {
  const Array x = op.input(data);
  const bool has_batch = x.rank() > 1;
  for (int i = 0; i < op.num_inputs(); ++i) {
    for (const Dim& dim : op.input(i).dims()) {
      if (!has_batch || dim != x.dims()[0]) op.assume().Pin(dim);
    }
  }
  for (const Dim& dim : ir::Part(x.dims(), has_batch ? 1 : 0)) op.assume().Pin(dim);
  for (const int input : op.step().shape_values) {
    for (const Dim& number : op.Integers(input)) {
      if (!has_batch || data == 0 || number != x.dims()[0]) op.assume().Pin(number);
    }
  }
  std::vector<Dims> outputs;
  for (int i = 0; i < op.num_outputs(); ++i) {
    if (!op.example_output(i).IsFullyKnown())
      return Unimplemented("the shape of output %d is not known", i);
    Dims& dims = outputs.emplace_back(op.example_output(i).dims().begin(),
                                      op.example_output(i).dims().end());
    if (has_batch && i < batched_outputs && op.assume().Example(x.dims()[0]) == dims[0]) {
      dims[0] = x.dims()[0];
    } else if (has_batch && i < batched_outputs) {
      op.assume().Pin(x.dims()[0]);
    }
  }
  return CallKernel(op, outputs);
}

void AddKernelRules(Rules& rules) {
  rules.Add({"Conv3D", WithEpilogue("Conv3D")}, OverBatch(0));
  rules.Add({"Conv2DBackpropInput", "Conv3DBackpropInputV2", "DepthwiseConv2dNativeBackpropInput"},
            OverBatch(2));
  rules.Add(
      {"Conv2DBackpropFilter", "Conv3DBackpropFilterV2", "DepthwiseConv2dNativeBackpropFilter"},
      OverBatch(0, 0));
  rules.Add({"MaxPool3D", "AvgPool3D", "ResizeBilinear", "ResizeNearestNeighbor"}, OverBatch(0));
  rules.Add(
      {"ResizeArea", "ResizeBicubic", "ScaleAndTranslate", "ImageProjectiveTransformV2",
       "ImageProjectiveTransformV3", "ExtractImagePatches", "ExtractVolumePatches", "MaxPoolV2",
       "Dilation2D", "LRN", "AdjustHue", "AdjustSaturation", "RGBToHSV", "HSVToRGB"},
      OverBatch(0));
  rules.Add({"ResizeBilinearGrad", "ResizeBicubicGrad", "ResizeNearestNeighborGrad",
             "ScaleAndTranslateGrad", "MaxPoolGrad", "MaxPoolGradV2", "MaxPool3DGrad",
             "MaxPoolGradWithArgmax", "Dilation2DBackpropInput", "LRNGrad"},
            OverBatch(0));
  rules.Add({"AvgPoolGrad", "AvgPool3DGrad"}, OverBatch(1));
  rules.Add({"CropAndResize"}, {[](Op& op) {
              for (const Dim& size : op.Integers(3)) op.assume().Pin(size);
              return CallKernelOverBatch(op, 1);
            }});
  rules.Add({"MaxPoolWithArgmax"}, OverBatch(0, 2));
  rules.Add({"CombinedNonMaxSuppression"}, OverBatch(0, 4));
  rules.Add({"TopKV2"}, OverBatch(0, 2));
}

}  // namespace runnel::lowering

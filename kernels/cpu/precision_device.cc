#include "kernels/cpu/precision_device.h"

#include "framework/graph/graph.h"
#include "framework/graph/graph_builder.h"
#include "framework/ops/epilogue_ops.h"
#include "framework/ops/fused_calls.h"
#include "kernels/cpu/contraction/narrow_contraction.h"

namespace runnel {
namespace {

template <Precision kPrecision>
void AllowPrecision(Region& region, const OpRegistry& /*ops*/) {
  for (Node* node : region.graph.nodes()) {
    // Both factors of attention vary, so int8 would spend its gain on quantizing them.
    if (node->Is(kAttentionOp)) SetPrecision(Precision::kBfloat16, node->attrs);
    const bool is_transposed = node->Is("Conv2DBackpropInput") || node->Is("Conv3DBackpropInputV2");
    if ((IsContraction(node->op) || is_transposed) && node->num_inputs() > 1 &&
        node->output_types[0] == DataType::kFloat32 && ConstantLiteral(node->inputs[1]) != nullptr)
      SetPrecision(kPrecision, node->attrs);
  }
}

}  // namespace

Device WithPrecision(const Device& cpu, Precision precision) {
  Device device = cpu;
  if (HasNarrowKernels(precision)) {
    device.rewrites.push_back(precision == Precision::kInt8 ? AllowPrecision<Precision::kInt8>
                                                            : AllowPrecision<Precision::kBfloat16>);
  }
  return device;
}

}  // namespace runnel

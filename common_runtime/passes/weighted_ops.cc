#include "common_runtime/passes/weighted_ops.h"

#include "framework/graph_builder.h"

namespace runnel {

std::optional<WeightedOp> WeightedOp::Of(const Node& node) {
  const bool is_product = node.Is("MatMul") || node.Is("BatchMatMulV2"),
             is_depthwise = node.Is("DepthwiseConv2dNative");
  const int rank = is_product                          ? 2
                   : node.Is("Conv3D")                 ? 5
                   : node.Is("Conv2D") || is_depthwise ? 4
                                                       : 0;
  const Tensor* weights = rank == 0 ? nullptr : ConstantValue(node.inputs[1]);
  if (weights == nullptr || weights->dtype() != DataType::kFloat32 || weights->rank() != rank ||
      weights->size() == 0)
    return std::nullopt;
  const bool transposed = node.attrs["transpose_b"].boolean() || node.attrs["adj_y"].boolean();
  const int64_t channels =
      transposed ? weights->dim(0) : weights->shape().ElementsFrom(is_depthwise ? 2 : rank - 1);
  return WeightedOp{weights, channels, transposed, rank};
}

Node* SoleConsumer(const Node& node, const std::vector<std::vector<Node*>>& consumers) {
  if (node.id >= std::ssize(consumers) || consumers[node.id].size() != 1) return nullptr;
  Node* consumer = consumers[node.id][0];
  for (const Edge& input : consumer->inputs) {
    if (input.node == &node) return input.index == 0 ? consumer : nullptr;
  }
  return nullptr;
}

}  // namespace runnel

#include "common_runtime/placement/narrow_factors.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

#include "framework/graph/graph_builder.h"
#include "framework/ops/epilogue_ops.h"
#include "framework/tensor/narrow_float.h"
#include "framework/weights/weight.h"

namespace runnel {
namespace {

// If `edge` is a cast of a 16-bit float tensor to float32, returns that tensor.
std::optional<Edge> NarrowSourceOf(const Edge& edge) {
  const Node& cast = *edge.node;
  if (!cast.Is("Cast") || !cast.control_inputs.empty() || edge.dtype() != DataType::kFloat32)
    return std::nullopt;
  const DataType from = cast.inputs[0].dtype();
  if (from != DataType::kFloat16 && from != DataType::kBfloat16) return std::nullopt;
  return cast.inputs[0];
}

// Converts back to `dtype` a weight that folding has made a float32 constant. Returns nullopt if
// `dtype` cannot hold one of the elements exactly.
std::optional<Literal> NarrowExactly(const Literal& constant, DataType dtype) {
  const Weight* weight = constant.weight.get();
  if (weight != nullptr && weight->narrow() != nullptr && weight->narrow()->dtype() == dtype &&
      weight->dequantization() == Dequantization())
    return Literal::Of(constant.shape, weight->narrow());
  const Tensor wide = constant.Expand().value_or(Tensor());
  absl::StatusOr<Tensor> narrow = Tensor::Allocate(dtype, constant.shape);
  if (!wide.has_value() || !narrow.ok()) return std::nullopt;
  NarrowFromFloat(dtype, wide.data<float>(), narrow->data<uint16_t>(), wide.size());
  std::array<float, 1024> back;
  for (int64_t first = 0; first < wide.size(); first += std::ssize(back)) {
    const int64_t count = std::min(wide.size() - first, std::ssize(back));
    WidenToFloat(dtype, narrow->data<uint16_t>() + first, back.data(), count);
    if (!std::equal(back.begin(), back.begin() + count, wide.data<float>() + first))
      return std::nullopt;
  }
  return Literal::Of(*narrow);
}

}  // namespace

void NarrowFactors(Region& region, Assignment& assignment, const OpRegistry& ops) {
  for (Node* node : region.graph.nodes()) {
    if (!assignment.nodes.at(node).on_device || node->num_inputs() < 2 || !IsContraction(node->op))
      continue;
    std::array factors = {NarrowSourceOf(node->inputs[0]), NarrowSourceOf(node->inputs[1])};
    for (const int i : {0, 1}) {
      const Literal* constant = ConstantLiteral(node->inputs[i]);
      if (constant == nullptr || !factors[1 - i].has_value()) continue;
      const std::optional<Literal> narrow = NarrowExactly(*constant, factors[1 - i]->dtype());
      if (!narrow.has_value()) continue;
      factors[i] = GraphBuilder(region.graph, ops, node->inputs[i].node).Constant(*narrow);
      assignment.nodes[factors[i]->node] = assignment.nodes.at(node->inputs[i].node);
    }
    if (!factors[0].has_value() || !factors[1].has_value() ||
        factors[0]->dtype() != factors[1]->dtype())
      continue;
    for (const int i : {0, 1}) {
      node->inputs[i] = *factors[i];
      node->input_types[i] = factors[i]->dtype();
    }
  }
}

}  // namespace runnel

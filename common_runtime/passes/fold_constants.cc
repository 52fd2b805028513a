#include "common_runtime/passes/fold_constants.h"

#include <algorithm>
#include <vector>

#include "common_runtime/graph/calls.h"
#include "common_runtime/graph/splice.h"
#include "common_runtime/passes/static_shapes.h"
#include "common_runtime/passes/weight_views.h"
#include "framework/graph/graph_builder.h"

namespace runnel {
namespace {

bool IsFoldable(const Node& node) {
  // Lists are not folded, since a list that starts as a constant would have to be copied in each
  // run.
  return IsPure(node) && node.regions.empty() && !node.Is("Switch") && !node.Is("Merge") &&
         node.num_outputs() > 0 && std::ranges::count(node.output_types, DataType::kVariant) == 0;
}

// Returns the node's outputs, or no tensors if it cannot be folded.
std::vector<Tensor> Fold(const Node& node, const Device& device) {
  if (!std::ranges::all_of(node.inputs, ConstantLiteral)) return {};
  std::vector<Tensor> values;
  std::vector<StaticTensor> inputs;
  int64_t budget = kMaxFoldedGrowth;
  for (const Edge& input : node.inputs) {
    const Tensor value = ConstantLiteral(input)->Expand().value_or(Tensor());
    if (!value.has_value()) return {};
    values.push_back(value);
    inputs.push_back({value.shape(), value});
    budget += value.size();
  }
  for (const Shape& shape : InferOutputShapes(node, inputs)) {
    if (!shape.IsFullyKnown() || shape.num_elements() > budget) return {};
    budget -= shape.num_elements();
  }
  return EvaluateConstant(node, values, device).value_or(std::vector<Tensor>());
}

}  // namespace

void FoldConstants(Region& region, const PassContext& context) {
  // The pass folds this many elements before it pauses, so that a short timeout cannot starve it.
  constexpr int64_t kLeastProgress = 1 << 20;
  int64_t folded_elements = 0;
  Replacements replacements;
  WeightViews views(region.graph, context.ops);
  for (Node* node : region.graph.nodes()) {
    for (Edge& input : node->inputs) input = replacements.Resolve(input);
    if (!IsFoldable(*node) || ConstantLiteral(node->output()) != nullptr) continue;
    if (views.Fold(*node)) continue;
    if (folded_elements >= kLeastProgress && context.should_pause()) continue;
    const std::vector<Tensor> values = Fold(*node, context.device);
    for (const Tensor& value : values) folded_elements += value.size();
    GraphBuilder builder(region.graph, context.ops, node);
    if (values.size() == 1) builder.RewriteAsConstant(*node, values[0]);
    if (values.size() <= 1) continue;
    std::vector<Edge> constants;
    for (const Tensor& value : values) {
      constants.push_back(builder.Constant(value));
      constants.back().node->control_inputs = node->control_inputs;
    }
    replacements.Add(*node, constants);
  }
}

}  // namespace runnel

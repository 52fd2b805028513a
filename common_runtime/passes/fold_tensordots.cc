#include "common_runtime/passes/fold_tensordots.h"

#include <algorithm>
#include <vector>

#include "common_runtime/graph/calls.h"
#include "common_runtime/graph/order.h"
#include "common_runtime/passes/axis_slice.h"
#include "common_runtime/passes/fused_call_builder.h"
#include "common_runtime/passes/symbolic_sizes.h"
#include "framework/graph/graph_builder.h"

namespace runnel {
namespace {

// Whether the node adds a row to each row of its first input.
bool AddsBias(const Node& node, const StaticShapes& shapes) {
  if (node.Is("BiasAdd")) return node.attrs["data_format"].text() == "NHWC";
  if (!node.Is("AddV2") && !node.Is("Add")) return false;
  const Shape &bias = shapes[node.inputs[1]].shape, &sum = shapes[node.inputs[0]].shape;
  return bias.IsFullyKnown() && sum.rank() == 2 &&
         (bias == sum.From(1) || bias == sum.WithDim(0, 1));
}

void Fold(Node& unflatten, const StaticShapes& shapes,
          const std::vector<std::vector<Node*>>& consumers, GraphBuilder builder) {
  Node* const last = unflatten.inputs[0].node;
  Node* const bias = AddsBias(*last, shapes) ? last : nullptr;
  Node& matmul = bias == nullptr ? *last : *bias->inputs[0].node;
  if (!matmul.Is("MatMul") || matmul.output_types[0] != DataType::kFloat32 ||
      matmul.attrs["transpose_a"].boolean() || !matmul.inputs[0].node->Is("Reshape") ||
      consumers[matmul.id].size() != 1 || consumers[last->id].size() != 1)
    return;
  Node& flatten = *matmul.inputs[0].node;
  std::vector<Node*> replaced = {&flatten, &matmul, last};
  Edge x = flatten.inputs[0];
  if (const std::optional<Ints> order = PermutationOf(*x.node);
      order.has_value() && std::ranges::is_sorted(*order) && shapes[x].shape.has_rank()) {
    replaced.push_back(x.node);
    x = x.node->inputs[0];
  }
  const Shape &input = shapes[x].shape, &output = shapes[matmul.output()].shape;
  if (input.rank() < 3 || input.rank() > SymbolicSizes::kHighestRank || input.back() <= 0 ||
      output.rank() != 2 || output.back() <= 0)
    return;

  SymbolicSizes sizes(x, shapes);
  SymbolicSizes::Sizes wanted = sizes.OfTensor();
  wanted.back() = {output.back()};
  const auto flat = sizes.Of(flatten.inputs[1]), whole = sizes.Of(unflatten.inputs[1]);
  if (!flat.has_value() || !whole.has_value()) return;
  const bool is_proved =
      input.IsFullyKnown() && output.IsFullyKnown() &&
      shapes[flatten.output()].shape.back() == input.back() &&
      shapes[unflatten.output()].shape == input.WithDim(input.rank() - 1, output.back());
  const bool keeps_rows =
      flat->size() == 2 && flat->back() == SymbolicSize{input.back()} &&
      (flat->front() == SymbolicSize{-1} ||
       flat->front() == SymbolicSizes::Product(std::span(wanted).first(wanted.size() - 1)));
  if (!is_proved && !(keeps_rows && *whole == wanted)) return;

  Node* batched = builder.AddNode("BatchMatMulV2", {x, matmul.inputs[1]},
                                  {{"adj_y", matmul.attrs["transpose_b"]}});
  batched->name = matmul.name;
  std::vector<Node*> controls = sizes.controls();
  for (const Node* node : replaced)
    controls.insert(controls.end(), node->control_inputs.begin(), node->control_inputs.end());
  std::erase_if(controls, [&](const Node* node) { return std::ranges::count(replaced, node) > 0; });
  batched->AddControlInputs(controls);
  if (bias == nullptr) return builder.RewriteAsIdentity(unflatten, {batched->output()});
  builder.Rewrite(unflatten, bias->op, {batched->output(), bias->inputs[1]}, bias->attrs);
}

}  // namespace

void FoldTensordots(Region& region, const PassContext& context) {
  if (!ContainsAny(region, {"MatMul"}) || !ContainsAny(region, {"Reshape"})) return;
  StaticShapes shapes(context.device, StaticShapes::Trust::kProofs);
  shapes.Infer(region);
  ForEachRegion(region, [&](Region& current) {
    const std::vector<std::vector<Node*>> consumers = Consumers(current.graph);
    const std::vector<bool> conditional = ConditionalNodes(current.graph);
    for (Node* node : current.graph.nodes()) {
      if (node->Is("Reshape") && !conditional[node->id])
        Fold(*node, shapes, consumers, GraphBuilder(current.graph, context.ops, node));
    }
  });
}

}  // namespace runnel

#include "common_runtime/passes/fused_call_builder.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "common_runtime/graph/calls.h"
#include "common_runtime/graph/order.h"
#include "framework/graph/graph_builder.h"
#include "framework/ops/fused_calls.h"
#include "framework/ops/op_kinds.h"

namespace runnel {
namespace {

// A small constant may be an axis or a shape, so it belongs inside the definition, where the kernel
// can read it.
bool IsSmallConstant(const Edge& edge) {
  constexpr int64_t kMostElements = 32;
  const Tensor* value = ConstantValue(edge);
  return value != nullptr && value->size() <= kMostElements;
}

}  // namespace

void RewriteAsFusedCall(Node& root, std::string_view op, std::vector<Node*> nodes, Region& region,
                        const OpRegistry& ops) {
  auto definition = std::make_unique<Region>();
  definition->name = root.name;
  absl::flat_hash_map<const Node*, Node*> copies;
  for (const Node* node : nodes) copies[node] = definition->graph.AddCopy(*node);
  std::vector<Edge> operands;
  std::vector<Node*> controls;
  const auto copy_of = [&](const Edge& edge) {
    if (IsSmallConstant(edge) && !copies.contains(edge.node))
      copies[edge.node] = definition->graph.AddCopy(*edge.node);
    if (copies.contains(edge.node)) return copies[edge.node]->output(edge.index);
    const size_t index = std::ranges::find(operands, edge) - operands.begin();
    if (index == operands.size()) {
      operands.push_back(edge);
      AddArgument(*definition, edge.name(), edge.dtype());
    }
    return definition->arguments[index]->output();
  };
  for (const Node* node : nodes) {
    for (const Edge& input : node->inputs) {
      const Edge source = copy_of(input);
      copies[node]->inputs.push_back(source);
    }
    for (Node* source : node->control_inputs) {
      if (std::ranges::count(nodes, source) == 0) controls.push_back(source);
    }
  }
  SetResults(*definition, {copies[&root]->output()}, {});
  Prune(*definition);
  GraphBuilder(region.graph, ops, &root)
      .Rewrite(root, op, operands, {{"f", FunctionRef{root.name}}, {"Tout", root.output_types}});
  root.regions.push_back(std::move(definition));
  root.control_inputs.clear();
  root.AddControlInputs(controls);
}

std::span<const Edge> DataInputs(const Node& node) {
  const std::span<const Edge> inputs = node.inputs;
  if (IsFusibleElementwise(node.op) || IsMatMul(node.op)) return inputs;
  if (node.Is("ConcatV2")) return inputs.first(inputs.size() - 1);
  return inputs.subspan(node.Is("Split") || node.Is("Fill") ? 1 : 0, 1);
}

bool ContainsAny(Region& region, std::initializer_list<std::string_view> ops) {
  bool is_found = false;
  ForEachRegion(region, [&](const Region& current) {
    is_found = is_found || std::ranges::any_of(current.graph.nodes(), [&](const Node* node) {
                 return IsOneOf(node->op, ops);
               });
  });
  return is_found;
}

void ForEachUnfusedRegion(Region& region, absl::FunctionRef<void(Region&)> visit) {
  visit(region);
  for (const Node* node : region.graph.nodes()) {
    for (const std::unique_ptr<Region>& inner : node->regions) {
      if (inner != nullptr && !IsFusedCall(node->op)) ForEachUnfusedRegion(*inner, visit);
    }
  }
}

}  // namespace runnel

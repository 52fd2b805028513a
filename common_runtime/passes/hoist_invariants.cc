#include "common_runtime/passes/hoist_invariants.h"

#include <algorithm>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "common_runtime/graph/cut.h"
#include "common_runtime/graph/order.h"
#include "common_runtime/passes/call_builder.h"
#include "common_runtime/passes/operands.h"
#include "framework/graph/graph_builder.h"

namespace runnel {
namespace {

// Returns, indexed by node id, whether the node has the same outputs on every iteration.
std::vector<bool> FindInvariants(const Node& loop, const CallLayout& layout, const Region& body) {
  const std::vector<bool> conditional = ConditionalNodes(body.graph);
  std::vector<bool> invariant(body.graph.size());
  for (const Node* node : body.graph.nodes()) {
    if (node->Is(kArgumentOp)) {
      invariant[node->id] = IsInvariant(loop, layout, node->id);
      continue;
    }
    // A list that the body makes stays there, since the body will fill it in place.
    bool same = IsPure(*node) && !conditional[node->id] && !node->Is("Switch") &&
                std::ranges::count(node->output_types, DataType::kVariant) == 0;
    ForEachSource(*node, [&](const Node* source) { same = same && invariant[source->id]; });
    invariant[node->id] = same;
  }
  return invariant;
}

void Hoist(Node& loop, const CallLayout& layout, Region& region, const OpRegistry& ops) {
  Region &condition = *loop.regions[0], &body = *loop.regions[layout.body];
  const std::vector<bool> invariant = FindInvariants(loop, layout, body);
  const auto moves = [&](const Node* node) { return invariant[node->id] && !node->inputs.empty(); };
  std::vector<Node*> staying = body.graph.nodes(), awaited;
  std::erase_if(staying, moves);
  std::vector<Edge> values;
  // Each edge maps to its position in `values`.
  absl::flat_hash_map<Edge, size_t> places;
  for (const Node* node : staying) {
    for (const Edge& input : node->inputs) {
      if (moves(input.node) && places.try_emplace(input, values.size()).second)
        values.push_back(input);
    }
    std::ranges::copy_if(node->control_inputs, std::back_inserter(awaited), moves);
  }
  if (values.empty()) return;

  std::vector<Edge> arguments;
  for (Node* argument : body.arguments) arguments.push_back(argument->output());
  std::unique_ptr<Region> hoisted =
      CutRegion(body.name + "_invariants", arguments, values, awaited);
  std::unique_ptr<Region> skipped = PlaceholderRegion(*hoisted, ops);
  GraphBuilder builder(region.graph, ops, &loop);
  Node* first_test = AddCall(builder, loop.inputs, Clone(condition));
  first_test->control_inputs = loop.control_inputs;
  Node* guard =
      AddIf(builder, first_test->output(), loop.inputs, std::move(hoisted), std::move(skipped));

  std::vector<Edge> carried;
  for (int i = 0; i < std::ssize(values); ++i) {
    AddArgument(condition, values[i].node->name, values[i].dtype());
    carried.push_back(AddArgument(body, values[i].node->name, values[i].dtype())->output());
    loop.inputs.push_back(guard->output(i));
  }
  for (Node* node : staying) {
    std::erase_if(node->control_inputs, moves);
    for (Edge& input : node->inputs) {
      if (moves(input.node)) input = carried[places[input]];
    }
  }
  body.sink->inputs.insert(body.sink->inputs.end(), carried.begin(), carried.end());
  UpdateCallTypes(loop);
  Prune(condition);
  Prune(body);
}

}  // namespace

void HoistInvariants(Region& region, const PassContext& context) {
  const std::vector<bool> conditional = ConditionalNodes(region.graph);
  for (Node* node : region.graph.nodes()) {
    const std::optional<CallLayout> layout = ExpandedCall(*node);
    if (!layout.has_value() || layout->body != 1 || conditional[node->id]) continue;
    const auto is_repeatable = [](const Node* inner) {
      return inner->def == nullptr || IsPure(*inner);
    };
    if (std::ranges::all_of(node->regions[0]->graph.nodes(), is_repeatable))
      Hoist(*node, *layout, region, context.ops);
  }
}

}  // namespace runnel

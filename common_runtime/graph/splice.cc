#include "common_runtime/graph/splice.h"

#include <algorithm>

#include "common_runtime/graph/calls.h"
#include "common_runtime/graph/order.h"
#include "framework/graph/graph_builder.h"

namespace runnel {

bool CanSplice(const Region& body) {
  const std::vector<bool> conditional = ConditionalNodes(body.graph);
  return std::ranges::none_of(body.graph.nodes(),
                              [](const Node* node) { return node->op.ends_with("Enter"); }) &&
         std::ranges::none_of(body.sink->control_inputs,
                              [&](const Node* effect) { return conditional[effect->id]; });
}

bool Splicer::FollowsWrite(Node* node) {
  const auto is_known = [&](const Node& earlier) { return follows_write_.contains(&earlier); };
  for (const Node* next : Ancestors(region_.graph, {&node, 1}, is_known)) {
    bool found = MayWrite(*next);
    ForEachSource(*next, [&](const Node* source) { found = found || follows_write_[source]; });
    follows_write_[next] = found;
  }
  return follows_write_[node];
}

std::vector<Edge> Splicer::Splice(Node& call, Region& body, std::span<const Edge> arguments) {
  GraphBuilder builder(region_.graph, ops_, &call);
  Prune(body);
  const std::vector<Node*> nodes = body.graph.nodes();
  const std::vector<Node*> effects = body.sink->control_inputs;
  const auto is_argument = [](const Node* node) { return node->Is(kArgumentOp); };

  Node* start = builder.AddNode("NoOp", {});
  start->control_inputs = std::exchange(call.control_inputs, {});
  // A function writes only once all its arguments are ready, since one may be a read of that state.
  Node* ready = builder.AddNode("NoOp", {});
  for (const Edge& argument : arguments) ready->control_inputs.push_back(argument.node);

  // Reads need to wait only if an argument comes after a write. Most models' reads of their weights
  // therefore wait for nothing.
  const bool follows_write = FollowsWrite(ready);
  const std::vector<bool> conditional = ConditionalNodes(body.graph);
  for (Node* node : nodes) {
    if (is_argument(node)) continue;
    std::erase_if(node->control_inputs, is_argument);
    const bool starts_alone =
        node->control_inputs.empty() && std::ranges::all_of(node->inputs, is_argument, &Edge::node);
    if (starts_alone && !start->control_inputs.empty()) node->control_inputs.push_back(start);
    // A Switch waits on behalf of the conditional nodes behind it.
    const bool waits = MayWrite(*node) || node->Is("Switch") ||
                       (follows_write && node != body.sink && !IsPure(*node));
    if (waits && !conditional[node->id]) node->control_inputs.push_back(ready);
    // Arguments come first in a pruned region, so an argument's id is its index.
    for (Edge& input : node->inputs)
      input = is_argument(input.node) ? arguments[input.node->id] : input;
  }
  std::vector<Edge> results = body.sink->inputs;
  region_.graph.Absorb(body.graph);

  Node* done = builder.AddNode("NoOp", {});
  done->control_inputs = effects;
  std::erase_if(done->control_inputs, is_argument);
  done->control_inputs.push_back(start);
  // A write that led to an argument must still run even if the body ignores that argument.
  if (follows_write) done->control_inputs.push_back(ready);
  builder.Rewrite(call, "NoOp", {});
  call.control_inputs = {done};
  for (Edge& result : results) {
    call.control_inputs.push_back(result.node);
    if (effects.empty() && start->control_inputs.empty() && !follows_write) continue;
    result = builder.Add("Identity", {result});
    result.node->control_inputs = {done};
  }
  return results;
}

void Replacements::Add(Node& node, std::span<const Edge> outputs) {
  for (int i = 0; i < std::ssize(outputs); ++i) edges_[node.output(i)] = outputs[i];
}

Edge Replacements::Resolve(Edge edge) {
  Edge last = edge;
  size_t hops = 0;
  // The bound only matters in a graph with a cycle, which is refused later.
  for (; hops < edges_.size(); ++hops) {
    const auto found = edges_.find(last);
    if (found == edges_.end()) break;
    last = found->second;
  }
  // Shortening the chain keeps it from being followed again for each of its links.
  for (; hops > 1; --hops) edge = std::exchange(edges_[edge], last);
  return last;
}

void Replacements::Apply(Graph& graph) {
  if (edges_.empty()) return;
  for (Node* node : graph.nodes()) {
    for (Edge& input : node->inputs) input = Resolve(input);
  }
}

}  // namespace runnel

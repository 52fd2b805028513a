#include "common_runtime/graph/expand_loops.h"

#include <algorithm>
#include <memory>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "common_runtime/graph/calls.h"
#include "framework/base/errors.h"
#include "framework/graph/graph_builder.h"

namespace runnel {
namespace {

constexpr int kMaxExpandedNodes = 1 << 20;

bool IsOwnedLoop(const Node* node) {
  return node->Is("While") && node->num_inputs() > 0 && node->attrs[kOwnsFunctionsAttr].boolean();
}

void MoveToCopies(Subgraph& subgraph, Graph& copies) {
  absl::flat_hash_map<const Node*, Node*> copy_of;
  for (const Node* node : subgraph.nodes) {
    if (!copy_of.contains(node)) copy_of[node] = copies.AddCopy(*node);
  }
  const absl::flat_hash_set<Edge> inputs(subgraph.inputs.begin(), subgraph.inputs.end());
  const auto move_node = [&](Node*& node) { node = copy_of.contains(node) ? copy_of[node] : node; };
  const auto move_edge = [&](Edge& edge) {
    if (!inputs.contains(edge)) move_node(edge.node);
  };
  for (const auto& [node, copy] : copy_of) {
    std::ranges::for_each(copy->inputs = node->inputs, move_edge);
    std::ranges::for_each(copy->control_inputs = node->control_inputs, move_node);
  }
  std::ranges::for_each(subgraph.outputs, move_edge);
  std::ranges::for_each(subgraph.control_outputs, move_node);
}

// Copies a function's nodes into a frame, and returns its results.
absl::StatusOr<std::vector<Edge>> Inline(const Callee& callee, const std::vector<Edge>& arguments,
                                         const std::string& scope, const FunctionLibrary& library,
                                         Graph& graph) {
  ASSIGN_OR_RETURN(const std::unique_ptr<Region> region, InstantiateCallee(library, callee));
  GraphBuilder builder(graph, library.ops());
  for (size_t i = 0; i < arguments.size(); ++i)
    builder.RewriteAsIdentity(*region->arguments[i], {arguments[i]});
  std::vector<Edge> results = region->sink->inputs;
  std::vector<Node*> nodes = region->graph.nodes();
  std::erase(nodes, region->sink);
  region->graph.Keep(nodes);
  for (Node* node : nodes) {
    node->name = absl::StrCat(scope, node->name);
    // A node without inputs needs a control edge, since a node is in a loop's frame only if one of
    // its sources is.
    if (node->inputs.empty()) node->AddControlInput(region->arguments[0]);
  }
  graph.Absorb(region->graph);
  return results;
}

absl::Status Expand(Node& loop, const FunctionLibrary& library, Graph& graph) {
  GraphBuilder builder(graph, library.ops(), &loop);
  const std::vector<Callee> callees = CalleesOf(loop);
  std::vector<Edge> merges, continued, exits;
  for (const Edge& input : loop.inputs) {
    Node* const enter = builder.AddNode("Enter", {input}, {{"frame_name", loop.name}});
    enter->control_inputs = loop.control_inputs;
    merges.push_back(builder.Add("Merge", {enter->output(), enter->output()}));
  }
  ASSIGN_OR_RETURN(const std::vector<Edge> cond,
                   Inline(callees[0], merges, loop.name + "/cond/", library, graph));
  const Edge goes_on = builder.Add("LoopCond", cond);
  for (const Edge& merge : merges) {
    Node* const fork = builder.AddNode("Switch", {merge, goes_on});
    exits.push_back(builder.Add("Exit", {fork->output(0)}));
    continued.push_back(fork->output(1));
  }
  ASSIGN_OR_RETURN(const std::vector<Edge> next,
                   Inline(callees[1], continued, loop.name + "/body/", library, graph));
  for (size_t i = 0; i < merges.size(); ++i)
    merges[i].node->inputs[1] = builder.Add("NextIteration", {next[i]});
  builder.RewriteAsIdentity(loop, exits);
  return absl::OkStatus();
}

}  // namespace

absl::Status ExpandOwnedLoops(Subgraph& subgraph, const FunctionLibrary& library, Graph& copies) {
  if (std::ranges::none_of(subgraph.nodes, IsOwnedLoop)) return absl::OkStatus();
  MoveToCopies(subgraph, copies);
  // Expanding a loop adds those that are nested in it.
  for (int id = 0; id < copies.size(); ++id) {
    Node& node = *copies.node(id);
    if (!IsOwnedLoop(&node)) continue;
    if (copies.size() > kMaxExpandedNodes || node.inputs.size() != node.input_types.size())
      return InvalidArgument("%s is too large, or lacks inputs", node.Describe());
    RETURN_IF_ERROR(WithContext(Expand(node, library, copies), node.Describe()));
  }
  subgraph.nodes = copies.nodes();
  return absl::OkStatus();
}

}  // namespace runnel

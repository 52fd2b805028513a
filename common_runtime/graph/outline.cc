#include "common_runtime/graph/outline.h"

#include <algorithm>
#include <vector>

#include "common_runtime/graph/order.h"
#include "framework/errors.h"
#include "framework/graph_builder.h"

namespace runnel {
namespace {

absl::Status CheckBoundary(const Region& region, const Subgraph& subgraph,
                           const std::vector<bool>& inside) {
  std::vector<Node*> sources;
  for (const Edge& input : subgraph.inputs) sources.push_back(input.node);
  for (const Node* node : Ancestors(region.graph, sources)) {
    if (inside[node->id])
      return InvalidArgument("an input of the subgraph depends on %s, which is inside it",
                             node->Describe());
  }
  for (const Node* node : region.graph.nodes()) {
    if (inside[node->id]) continue;
    for (const Edge& input : node->inputs) {
      if (inside[input.node->id] && std::ranges::count(subgraph.outputs, input) == 0) {
        return InvalidArgument("%s uses '%s', which is not an output of the subgraph",
                               node->Describe(), input.name());
      }
    }
    for (Node* source : node->control_inputs) {
      if (inside[source->id] && std::ranges::count(subgraph.control_outputs, source) == 0) {
        return InvalidArgument("%s waits for '%s', which is not a control output of the subgraph",
                               node->Describe(), source->name);
      }
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Node*> ReplaceWithCall(Region& region, const Subgraph& subgraph,
                                      const std::string& name, FunctionLibrary& library) {
  std::vector<bool> inside(region.graph.size());
  for (const Node* node : subgraph.nodes) inside[node->id] = true;
  ASSIGN_OR_RETURN(Function function, GraphToFunction(library.UnusedName(name), subgraph));
  RETURN_IF_ERROR(CheckBoundary(region, subgraph, inside));
  const FunctionRef reference = {function.name()};
  const std::string_view op =
      function.signature.is_stateful ? "StatefulPartitionedCall" : "PartitionedCall";
  RETURN_IF_ERROR(library.Add(std::move(function)));

  const std::vector<Node*> nodes = region.graph.nodes();
  std::vector<DataType> output_types;
  for (const Edge& output : subgraph.outputs) output_types.push_back(output.dtype());
  Node* call = GraphBuilder(region.graph, library.ops())
                   .AddNode(op, subgraph.inputs, {{"f", reference}, {"Tout", output_types}});
  call->name = reference.name;
  for (Node* node : nodes) {
    for (Edge& input : node->inputs) {
      if (inside[node->id] || !inside[input.node->id]) continue;
      input = call->output(
          static_cast<int>(std::ranges::find(subgraph.outputs, input) - subgraph.outputs.begin()));
    }
    std::ranges::replace_if(
        node->control_inputs,
        [&](const Node* source) { return !inside[node->id] && inside[source->id]; }, call);
  }
  Prune(region);
  return call;
}

}  // namespace runnel

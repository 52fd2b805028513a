#ifndef RUNNEL_COMMON_RUNTIME_GRAPH_ORDER_H_
#define RUNNEL_COMMON_RUNTIME_GRAPH_ORDER_H_

#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "framework/graph/graph.h"

namespace runnel {

// Returns the nodes that `roots` depend on, each after its sources as far as cycles allow. The walk
// leaves out, and does not go past, a node for which `stop` is true.
std::vector<Node*> Ancestors(
    const Graph& graph, std::span<Node* const> roots,
    absl::FunctionRef<bool(const Node&)> stop = [](const Node&) { return false; });

// Drops what the region's sink does not need, and orders the rest: the arguments, then each node
// after its sources, as far as cycles allow.
void Prune(Region& region);

// Fails if a pruned region has a cycle.
absl::Status CheckAcyclic(const Region& region);

// Returns each node's consumers, indexed by node id. A consumer appears once for each data or
// control edge.
std::vector<std::vector<Node*>> Consumers(const Graph& graph);

// Returns, indexed by node id, whether a Switch or a TensorFlow 1 loop decides if the node runs.
std::vector<bool> ConditionalNodes(const Graph& graph);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_GRAPH_ORDER_H_

#ifndef RUNNEL_COMMON_RUNTIME_GRAPH_GRAPH_TO_FUNCTION_H_
#define RUNNEL_COMMON_RUNTIME_GRAPH_GRAPH_TO_FUNCTION_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "framework/graph/function.h"
#include "framework/graph/graph.h"

namespace runnel {

// The nodes of a graph that are to become a function, with the edges at their border.
struct Subgraph {
  // A region's body, with its arguments and results.
  static Subgraph Of(const Region& region);

  // The nodes may come in any order.
  std::vector<Node*> nodes;
  std::vector<Edge> inputs = {};
  std::vector<Edge> outputs = {};
  std::vector<Node*> control_outputs = {};
};

// Makes a function of `subgraph`. Each input of one of its nodes must come from another of them,
// or be among its inputs. The result depends on the nodes' names, not on their order; cycles are
// kept, and attribute placeholders become attributes of the function.
absl::StatusOr<Function> GraphToFunction(const std::string& name, const Subgraph& subgraph);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_GRAPH_GRAPH_TO_FUNCTION_H_

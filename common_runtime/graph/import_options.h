#ifndef RUNNEL_COMMON_RUNTIME_GRAPH_IMPORT_OPTIONS_H_
#define RUNNEL_COMMON_RUNTIME_GRAPH_IMPORT_OPTIONS_H_

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "common_runtime/graph/model_graph.h"

namespace runnel {

// A node's name in a GraphDef, and one of its outputs or kControlIndex.
using TensorName = std::pair<std::string, int>;
inline constexpr int kControlIndex = -1;

// How to fit a GraphDef into a graph that has nodes already.
struct ImportOptions {
  std::string prefix = {};
  std::string default_device = {};
  bool uniquify_names = false;
  bool uniquify_prefix = false;
  std::map<TensorName, Edge> replacements = {};  // The edges are in the graph.
  std::vector<Node*> control_inputs = {};        // All that is imported runs after these.
  std::vector<TensorName> wanted_outputs = {};
  std::vector<std::string> wanted_nodes = {};
};

// The outputs and nodes that ImportOptions asked for.
struct Imported {
  std::vector<Edge> outputs;
  std::vector<Node*> nodes;
  // These replacements name nothing in the GraphDef.
  std::vector<TensorName> unknown_replacements;
};

// Adds all of `def`, or nothing. No other thread may add to the graph meanwhile.
absl::StatusOr<Imported> ImportWithOptions(ModelGraph& graph, GraphDef def,
                                           const ImportOptions& options);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_GRAPH_IMPORT_OPTIONS_H_

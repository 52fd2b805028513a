#ifndef RUNNEL_API_C_CLIENT_GRAPH_H_
#define RUNNEL_API_C_CLIENT_GRAPH_H_

#include <deque>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "common_runtime/graph/import_options.h"
#include "common_runtime/graph/model_graph.h"
#include "common_runtime/passes/static_shapes.h"
#include "tensorflow/c/c_api.h"

namespace runnel {
class ClientGraph;
}  // namespace runnel

struct TF_Operation {
  runnel::Node* node;
  runnel::ClientGraph* graph;
  // The graph's mutex guards these two.
  std::vector<TF_Input> consumers = {};
  std::vector<TF_Operation*> control_consumers = {};
};

struct TF_Graph {
  std::shared_ptr<runnel::ClientGraph> graph;  // Its sessions share it.
};

namespace runnel {

// A ModelGraph, with what the C API keeps beside it. All methods are thread-safe.
class ClientGraph {
 public:
  ClientGraph();

  std::shared_ptr<const ModelGraph> model() const { return model_; }

  absl::StatusOr<Imported> Import(GraphDef def, const ImportOptions& options = {});
  // Adds one node, whose inputs are in the graph, unless it has a mistake.
  absl::StatusOr<TF_Operation*> Add(NodeDef def);
  // As ModelGraph::Extend.
  absl::Status Extend(GraphDef def);
  // Makes `source` input `index` of `node`. Sessions read nodes without a lock, so it fails if the
  // graph has one.
  absl::Status Rewire(Node& node, int index, const Edge& source);

  // Null for null, and past the last.
  TF_Operation* OperationOf(const Node* node);
  TF_Operation* OperationAt(size_t position);
  TF_Output OutputOf(const Edge& edge) { return {OperationOf(edge.node), edge.index}; }

  // These fail for null, for another graph's operation, and for an output that does not exist.
  absl::StatusOr<Node*> NodeOf(const TF_Operation* operation) const;
  absl::StatusOr<Edge> EdgeOf(TF_Output output) const;
  absl::StatusOr<std::vector<Node*>> NodesOf(std::span<const TF_Operation* const> operations) const;
  absl::StatusOr<std::vector<Edge>> EdgesOf(std::span<const TF_Output> outputs) const;

  StaticTensor Infer(const Edge& edge);
  absl::Status RefineShape(const Edge& edge, const Shape& shape);

  std::mutex& mutex() { return mutex_; }

 private:
  const StaticTensor& InferLocked(const Edge& edge);
  absl::Status Check(const NodeDef& def);
  void AdoptNewNodes();

  const std::shared_ptr<ModelGraph> model_;
  std::mutex mutex_;                     // Guards the next two, and is held while the graph grows.
  std::deque<TF_Operation> operations_;  // By node id.
  StaticShapes shapes_;                  // Inferred when first asked for.
};

// A client's array, which is empty if the count is negative.
template <typename T>
std::span<T> ArrayOf(T* first, int count) {
  return {first, count < 0 ? 0 : static_cast<size_t>(count)};
}

}  // namespace runnel

#endif  // RUNNEL_API_C_CLIENT_GRAPH_H_

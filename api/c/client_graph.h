#ifndef RUNNEL_API_C_CLIENT_GRAPH_H_
#define RUNNEL_API_C_CLIENT_GRAPH_H_

#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "api/c/client_shapes.h"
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
  // As ModelGraph::Extend, with what `make` gives. The graph does not change in between.
  absl::Status ExtendWith(absl::FunctionRef<absl::StatusOr<GraphDef>()> make);
  // Calls `change`, which may alter the node's edges and attributes. A mistake is an error only if
  // a run meets it, so that a client may make several changes that are right only together.
  void Change(Node& node, absl::FunctionRef<void()> change);
  // As ModelGraph::ReplaceFunction.
  absl::Status ReplaceFunction(std::string_view name, std::optional<Function> replacement);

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
  std::vector<HandleContent> ContentsOf(const Edge& handle);
  void DeclareContents(const Edge& handle, std::vector<HandleContent> contents);

  std::mutex& mutex() { return mutex_; }

 private:
  absl::Status Check(const NodeDef& def);
  void AdoptNewNodes();
  // These add the operation to the lists of its sources' consumers, and take it out.
  void Link(TF_Operation& operation);
  void Unlink(TF_Operation& operation);

  const std::shared_ptr<ModelGraph> model_;
  std::mutex mutex_;                     // Guards the next two, and is held while the graph grows.
  std::deque<TF_Operation> operations_;  // By node id.
  ClientShapes shapes_;
};

// A client's array, which is empty if the count is negative.
template <typename T>
std::span<T> ArrayOf(T* first, int count) {
  return {first, count < 0 ? 0 : static_cast<size_t>(count)};
}

}  // namespace runnel

#endif  // RUNNEL_API_C_CLIENT_GRAPH_H_

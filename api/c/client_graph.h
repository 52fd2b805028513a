#ifndef RUNNEL_API_C_CLIENT_GRAPH_H_
#define RUNNEL_API_C_CLIENT_GRAPH_H_

#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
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
  // The graph's mutex guards both lists of consumers. Clang cannot check that, since ClientGraph
  // is incomplete here.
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

  absl::Mutex& mutex() ABSL_LOCK_RETURNED(mutex_) { return mutex_; }

 private:
  absl::Status Check(const NodeDef& def) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void AdoptNewNodes() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // These add the operation to the lists of its sources' consumers, and take it out.
  void Link(TF_Operation& operation) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void Unlink(TF_Operation& operation) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const std::shared_ptr<ModelGraph> model_;
  absl::Mutex mutex_;  // The mutex is also held while `model_` grows.
  std::deque<TF_Operation> operations_ ABSL_GUARDED_BY(mutex_);  // By node id.
  ClientShapes shapes_ ABSL_GUARDED_BY(mutex_);
};

// A client's array, which is empty if the count is negative.
template <typename T>
std::span<T> ArrayOf(T* first, int count) {
  return {first, count < 0 ? 0 : static_cast<size_t>(count)};
}

}  // namespace runnel

#endif  // RUNNEL_API_C_CLIENT_GRAPH_H_

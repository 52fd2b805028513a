#ifndef RUNNEL_COMMON_RUNTIME_GRAPH_MODEL_GRAPH_H_
#define RUNNEL_COMMON_RUNTIME_GRAPH_MODEL_GRAPH_H_

#include <atomic>
#include <optional>
#include <shared_mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "common_runtime/formats/graph_def.h"
#include "framework/function.h"
#include "framework/graph.h"

namespace runnel {

// The graph that users see, with its functions. No node ever goes, and one changes only when a
// client asks for that, so any thread may look at a node that it has. All methods are thread-safe.
class ModelGraph {
 public:
  explicit ModelGraph(const OpRegistry& ops) : library_(ops) {}
  explicit ModelGraph(FunctionLibrary library) : library_(std::move(library)) {}

  // Adds all of `def`, or nothing. Unknown ops and bad attributes are errors only once a run
  // reaches them.
  absl::Status Import(GraphDef def) { return Add(std::move(def), /*sees_others=*/false); }
  // Likewise, but inputs may also name the nodes that the graph has already.
  absl::Status Extend(GraphDef def) { return Add(std::move(def), /*sees_others=*/true); }
  GraphDef Export() const;

  // Calls `change`, which may alter nodes, while no View lives. Sessions then plan again.
  void Modify(absl::FunctionRef<void()> change);
  // Removes a function, and adds any `replacement` in its stead.
  absl::Status ReplaceFunction(std::string_view name, std::optional<Function> replacement);
  // Counts the calls of those two.
  uint64_t revision() const { return revision_.load(std::memory_order_acquire); }

  Node* FindNode(std::string_view name) const;
  // `name` is "node" or "node:index".
  absl::StatusOr<Edge> FindTensor(std::string_view name) const;
  // Null past the last.
  Node* NodeAt(size_t position) const;

  // Keeps the graph from growing or changing for as long as it lives.
  struct View {
    std::shared_lock<std::shared_mutex> lock;
    const Graph& graph;
    const FunctionLibrary& library;
  };
  View Read() const { return {std::shared_lock(mutex_), graph_, library_}; }

 private:
  absl::Status Add(GraphDef def, bool sees_others);

  mutable std::shared_mutex mutex_;
  Graph graph_;
  FunctionLibrary library_;
  absl::flat_hash_map<std::string_view, Node*> nodes_by_name_;
  std::atomic<uint64_t> revision_ = 0;
};

// Fails unless `library` has the function. The others are copies.
absl::StatusOr<FunctionLibrary> WithoutFunction(const FunctionLibrary& library,
                                                std::string_view name);

NodeDef ExportNode(const Node& node);

// Splits "node:index". Anything else is a node's first output.
std::pair<std::string_view, int> SplitTensorName(std::string_view name);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_GRAPH_MODEL_GRAPH_H_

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
#include "framework/graph/function.h"
#include "framework/graph/graph.h"

namespace runnel {

// The graph that users see, with its functions. No node is ever removed, and one changes only when
// a client asks for that, so any thread may read a node that it has a pointer to. All methods are
// thread-safe.
class ModelGraph {
 public:
  explicit ModelGraph(const OpRegistry& ops) : library_(ops) {}
  explicit ModelGraph(FunctionLibrary library) : library_(std::move(library)) {}

  // Adds all of `def`, or nothing. Unknown ops and bad attributes are errors only once a run
  // reaches them.
  absl::Status Import(GraphDef def) { return Add(std::move(def), /*sees_others=*/false); }
  // Adds `def` as Import does, but its inputs may also name the nodes that the graph already has.
  absl::Status Extend(GraphDef def) { return Add(std::move(def), /*sees_others=*/true); }
  GraphDef Export() const;

  // Calls `change`, which may alter nodes, while no View lives. Sessions then plan again.
  void Modify(absl::FunctionRef<void()> change);
  // Removes a function, and adds any `replacement` in its stead.
  absl::Status ReplaceFunction(std::string_view name, std::optional<Function> replacement);
  // Counts the calls of Modify and ReplaceFunction, so that a session can tell when a plan is
  // stale.
  uint64_t revision() const { return revision_.load(std::memory_order_acquire); }

  Node* FindNode(std::string_view name) const;
  // Finds the output that `name` spells as "node" or "node:index".
  absl::StatusOr<Edge> FindTensor(std::string_view name) const;
  // Returns null if `position` is past the last node.
  Node* NodeAt(size_t position) const;

  // A view holds the read lock, so the graph neither grows nor changes while the view lives.
  struct View {
    std::shared_lock<std::shared_mutex> lock;
    const Graph& graph;
    const FunctionLibrary& library;
  };
  View Read() const { return {std::shared_lock(mutex_), graph_, library_}; }

 private:
  absl::Status Add(GraphDef def, bool sees_others);

  // This lock guards the graph, the library and the names. It is not an absl::Mutex because a
  // thread that holds a View may take the read lock again, which Abseil forbids.
  mutable std::shared_mutex mutex_;
  Graph graph_;
  FunctionLibrary library_;
  absl::flat_hash_map<std::string_view, Node*> nodes_by_name_;
  std::atomic<uint64_t> revision_ = 0;
};

// Returns a copy of `library` without the function `name`, or an error if it has no such function.
absl::StatusOr<FunctionLibrary> WithoutFunction(const FunctionLibrary& library,
                                                std::string_view name);

NodeDef ExportNode(const Node& node);

// Splits "node:index". Anything else is a node's first output.
std::pair<std::string_view, int> SplitTensorName(std::string_view name);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_GRAPH_MODEL_GRAPH_H_

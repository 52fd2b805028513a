#ifndef RUNNEL_COMMON_RUNTIME_GRAPH_SPLICE_H_
#define RUNNEL_COMMON_RUNTIME_GRAPH_SPLICE_H_

#include <span>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "framework/graph/graph.h"

namespace runnel {

// Whether `body` can be inlined without changing its meaning. A body cannot if it has a TensorFlow
// 1 loop, or an effect that may be dead, which would make all that waits for the call dead too.
bool CanSplice(const Region& body);

// Inlines calls into one region. The calls must be spliced in topological order.
class Splicer {
 public:
  Splicer(Region& region, const OpRegistry& ops) : region_(region), ops_(ops) {}

  // Replaces `call` by the nodes of `body`, which it empties. `arguments` are edges of the region.
  // The body runs after the call's control inputs, and what came after the call waits for the
  // body's control results. `call` becomes a NoOp. Returns, for each of its old outputs, the edge
  // that its consumers must use instead.
  std::vector<Edge> Splice(Node& call, Region& body, std::span<const Edge> arguments);

 private:
  bool FollowsWrite(Node* node);

  Region& region_;
  const OpRegistry& ops_;
  // Whether a node, or any that it depends on, may write. Keeping the answers means that each node
  // is visited once, and not once for each call after it.
  absl::flat_hash_map<const Node*, bool> follows_write_;
};

// Edges to use in place of others, gathered during a pass and applied at its end.
class Replacements {
 public:
  void Add(Node& node, std::span<const Edge> outputs);
  bool empty() const { return edges_.empty(); }
  // Returns the edge to use for `edge`, following chains of replacements.
  Edge Resolve(Edge edge);
  void Apply(Graph& graph);

 private:
  absl::flat_hash_map<Edge, Edge> edges_;
};

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_GRAPH_SPLICE_H_

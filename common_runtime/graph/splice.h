#ifndef RUNNEL_COMMON_RUNTIME_GRAPH_SPLICE_H_
#define RUNNEL_COMMON_RUNTIME_GRAPH_SPLICE_H_

#include <span>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "framework/graph.h"

namespace runnel {

// Whether `body` means the same among its caller's nodes. It does not if it has a TensorFlow 1
// loop, or an effect that may be dead, which would make all that waits for the call dead too.
bool CanSplice(const Region& body);

// Replaces `call` by the nodes of `body`, which it empties. `arguments` are edges of `region`.
// The body runs after the call's control inputs, and what came after the call waits for the body's
// control results. `call` becomes a NoOp. Returns, for each of its old outputs, the edge that its
// consumers must use instead.
std::vector<Edge> Splice(Region& region, Node& call, Region& body, std::span<const Edge> arguments,
                         const OpRegistry& ops);

// Edges to use in place of others, gathered during a pass and applied at its end.
class Replacements {
 public:
  void Add(Node& node, std::span<const Edge> outputs);
  bool empty() const { return edges_.empty(); }
  // Follows replacements of replacements too.
  Edge Resolve(Edge edge) const;
  void Apply(Graph& graph) const;

 private:
  absl::flat_hash_map<Edge, Edge> edges_;
};

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_GRAPH_SPLICE_H_

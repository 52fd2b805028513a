#ifndef RUNNEL_COMMON_RUNTIME_GRAPH_CUT_H_
#define RUNNEL_COMMON_RUNTIME_GRAPH_CUT_H_

#include <memory>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "framework/graph/graph.h"

namespace runnel {

// Feeding this output index of a node, with any value, tells a run that the node has already run.
// Nodes that wait for it then go ahead, and any of its real outputs that the run needs must be fed
// too. Partial runs rely on this.
inline constexpr int kHasRunIndex = -1;

// What a run asks of a graph.
struct Request {
  std::span<const Edge> feeds = {};
  std::span<const Edge> fetches = {};
  std::span<Node* const> targets = {};
};

// Copies the part of a graph that `request` needs into a region, whose arguments are the feeds and
// whose results are the fetches. `feed_types` are the dtypes that will be fed.
absl::StatusOr<std::unique_ptr<Region>> Cut(const Request& request,
                                            std::span<const DataType> feed_types);

// Returns a copy of a whole region, and of those nested in it.
std::unique_ptr<Region> Clone(const Region& region);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_GRAPH_CUT_H_

#ifndef RUNNEL_COMMON_RUNTIME_GRAPH_STEERING_READS_H_
#define RUNNEL_COMMON_RUNTIME_GRAPH_STEERING_READS_H_

#include <cstdint>

#include "absl/container/flat_hash_set.h"
#include "framework/graph.h"

namespace runnel {

// A larger variable counts as a weight, which a call may read once, whatever it steers.
inline constexpr int64_t kMostSteeringElements = 64;

// The reads of variables, inside the loops of `region` and of its callees, on which the end of the
// loop may depend. Another call may be the one to end such a loop, so each iteration must make
// them afresh. A value that reaches the condition only through a contraction is left out, since a
// decoder's condition depends on all its weights in that way.
absl::flat_hash_set<const Node*> FindSteeringReads(const Region& region);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_GRAPH_STEERING_READS_H_

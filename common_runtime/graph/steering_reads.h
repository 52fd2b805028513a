#ifndef RUNNEL_COMMON_RUNTIME_GRAPH_STEERING_READS_H_
#define RUNNEL_COMMON_RUNTIME_GRAPH_STEERING_READS_H_

#include <cstdint>

#include "absl/container/flat_hash_set.h"
#include "framework/graph/graph.h"

namespace runnel {

// A variable with more elements counts as a weight, which a call may read just once even if a
// loop's condition depends on it.
inline constexpr int64_t kMostSteeringElements = 64;

// Finds the reads of variables that steer a loop of `region` or of its callees: those inside the
// loop on which its end may depend. Another thread's write may be what ends such a loop, so each
// iteration must repeat these reads. A value that reaches the condition only through a matmul or a
// convolution is left out, since a decoder's condition depends on all its weights in that way.
absl::flat_hash_set<const Node*> FindSteeringReads(const Region& region);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_GRAPH_STEERING_READS_H_

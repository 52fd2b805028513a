#ifndef RUNNEL_COMMON_RUNTIME_EXECUTOR_SCHEDULE_H_
#define RUNNEL_COMMON_RUNTIME_EXECUTOR_SCHEDULE_H_

#include <vector>

#include "framework/graph/graph.h"

namespace runnel {

// Orders a legalized region's nodes for running. Each inner vector is one node, or several loops
// that write no state and do not depend on each other.
//
// The order is depth first, so that values are used while they are in the cache. A node that
// updates its input waits for as long as anything else can run, since it must copy the input
// unless it is the last to use it. A wait on a queue comes later still.
std::vector<std::vector<Node*>> Schedule(const Region& region);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_EXECUTOR_SCHEDULE_H_

#ifndef RUNNEL_COMMON_RUNTIME_PASSES_SHARE_CONSTANTS_H_
#define RUNNEL_COMMON_RUNTIME_PASSES_SHARE_CONSTANTS_H_

#include "framework/graph/graph.h"

namespace runnel {

class WeightStore;

// Replaces each large constant by the equal weight in the store, which the session's other plans
// then share. Each plan folds constants for itself, and would otherwise keep its own copy of a
// folded weight.
void ShareConstants(Region& region, WeightStore& weights);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_PASSES_SHARE_CONSTANTS_H_

#ifndef RUNNEL_COMMON_RUNTIME_PASSES_SHARE_CONSTANTS_H_
#define RUNNEL_COMMON_RUNTIME_PASSES_SHARE_CONSTANTS_H_

#include "framework/graph.h"

namespace runnel {

class WeightStore;

// Makes equal constants share their memory, and so their forms, with those of the session's other
// plans. Each plan folds for itself, and would otherwise keep its own copy of a folded weight.
void ShareConstants(Region& region, WeightStore& weights);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_PASSES_SHARE_CONSTANTS_H_

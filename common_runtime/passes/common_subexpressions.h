#ifndef RUNNEL_COMMON_RUNTIME_PASSES_COMMON_SUBEXPRESSIONS_H_
#define RUNNEL_COMMON_RUNTIME_PASSES_COMMON_SUBEXPRESSIONS_H_

#include "common_runtime/passes/pass.h"

namespace runnel {

// Merges the pure nodes that apply the same op to the same inputs, so that the value is computed
// once.
void MergeCommonSubexpressions(Region& region, const PassContext& context);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_PASSES_COMMON_SUBEXPRESSIONS_H_

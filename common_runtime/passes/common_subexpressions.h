#ifndef RUNNEL_COMMON_RUNTIME_PASSES_COMMON_SUBEXPRESSIONS_H_
#define RUNNEL_COMMON_RUNTIME_PASSES_COMMON_SUBEXPRESSIONS_H_

#include "common_runtime/passes/pass.h"

namespace runnel {

// Computes once what several pure nodes compute alike.
void MergeCommonSubexpressions(Region& region, const PassContext& context);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_PASSES_COMMON_SUBEXPRESSIONS_H_

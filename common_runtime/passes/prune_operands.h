#ifndef RUNNEL_COMMON_RUNTIME_PASSES_PRUNE_OPERANDS_H_
#define RUNNEL_COMMON_RUNTIME_PASSES_PRUNE_OPERANDS_H_

#include "common_runtime/passes/pass.h"

namespace runnel {

// Drops the loop variables, operands and results of calls that nothing needs. Exported loops carry
// many, such as the lists in which they keep every step's values for a gradient.
void PruneOperands(Region& region, const PassContext& context);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_PASSES_PRUNE_OPERANDS_H_

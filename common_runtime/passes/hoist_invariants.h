#ifndef RUNNEL_COMMON_RUNTIME_PASSES_HOIST_INVARIANTS_H_
#define RUNNEL_COMMON_RUNTIME_PASSES_HOIST_INVARIANTS_H_

#include "common_runtime/passes/pass.h"

namespace runnel {

// Moves what a While's body computes alike on every trip to before the loop. It goes under an If
// on the loop's condition, so that a loop of no trips neither pays for it nor fails in it.
void HoistInvariants(Region& region, const PassContext& context);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_PASSES_HOIST_INVARIANTS_H_

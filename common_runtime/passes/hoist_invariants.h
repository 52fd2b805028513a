#ifndef RUNNEL_COMMON_RUNTIME_PASSES_HOIST_INVARIANTS_H_
#define RUNNEL_COMMON_RUNTIME_PASSES_HOIST_INVARIANTS_H_

#include "common_runtime/passes/pass.h"

namespace runnel {

// Moves what a While's body computes alike on every iteration to before the loop. The moved nodes
// go under an If on the loop's condition, so that a loop of no iterations neither pays for them nor
// fails in them.
void HoistInvariants(Region& region, const PassContext& context);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_PASSES_HOIST_INVARIANTS_H_

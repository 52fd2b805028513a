#ifndef RUNNEL_COMMON_RUNTIME_PASSES_FORWARD_INVARIANTS_H_
#define RUNNEL_COMMON_RUNTIME_PASSES_FORWARD_INVARIANTS_H_

#include "common_runtime/passes/pass.h"

namespace runnel {

// Where a loop returns a value unchanged, makes that result's consumers read the loop's input
// instead.
void ForwardInvariants(Region& region, const PassContext& context);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_PASSES_FORWARD_INVARIANTS_H_

#ifndef RUNNEL_COMMON_RUNTIME_PASSES_FORWARD_INVARIANTS_H_
#define RUNNEL_COMMON_RUNTIME_PASSES_FORWARD_INVARIANTS_H_

#include "common_runtime/passes/pass.h"

namespace runnel {

// Has the consumers of a value that a loop leaves unchanged take it from before the loop.
void ForwardInvariants(Region& region, const PassContext& context);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_PASSES_FORWARD_INVARIANTS_H_

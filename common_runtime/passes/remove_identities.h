#ifndef RUNNEL_COMMON_RUNTIME_PASSES_REMOVE_IDENTITIES_H_
#define RUNNEL_COMMON_RUNTIME_PASSES_REMOVE_IDENTITIES_H_

#include "common_runtime/passes/pass.h"

namespace runnel {

// Routes edges past the nodes that only forward a value or an ordering, and moves the control
// inputs of constants to their consumers, so that other passes see producers directly.
void RemoveIdentities(Region& region, const PassContext& context);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_PASSES_REMOVE_IDENTITIES_H_

#ifndef RUNNEL_COMMON_RUNTIME_PASSES_FREEZE_VARIABLES_H_
#define RUNNEL_COMMON_RUNTIME_PASSES_FREEZE_VARIABLES_H_

#include "common_runtime/passes/pass.h"

namespace runnel {

// Turns into constants the variables that `region` and its nested regions only read. The plan is
// then valid until a write to one of them advances the variable table's epoch.
void FreezeVariables(Region& region, const PassContext& context);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_PASSES_FREEZE_VARIABLES_H_

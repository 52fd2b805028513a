#ifndef RUNNEL_COMMON_RUNTIME_PASSES_FREEZE_VARIABLES_H_
#define RUNNEL_COMMON_RUNTIME_PASSES_FREEZE_VARIABLES_H_

#include "common_runtime/passes/pass.h"

namespace runnel {

// Makes constants of the variables that `region`, with all below it, does nothing but read. The
// plan is good until the variable table's epoch advances.
void FreezeVariables(Region& region, const PassContext& context);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_PASSES_FREEZE_VARIABLES_H_

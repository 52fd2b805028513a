#ifndef RUNNEL_COMMON_RUNTIME_EXECUTOR_LAST_USES_H_
#define RUNNEL_COMMON_RUNTIME_EXECUTOR_LAST_USES_H_

#include "common_runtime/executor/plan.h"

namespace runnel {

// Works out when each slot's tensor may be handed over or released, so that buffers are reused
// early. The rest of the plan must be complete. An argument that nothing uses loses its slot.
void FindLastUses(Plan& plan);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_EXECUTOR_LAST_USES_H_

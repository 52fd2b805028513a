#ifndef RUNNEL_COMPILER_PASSES_HOIST_INVARIANTS_H_
#define RUNNEL_COMPILER_PASSES_HOIST_INVARIANTS_H_

#include "compiler/ir/ir.h"

namespace runnel::ir {

// Moves loop-invariant instructions out of their loops. Only instructions that cannot fail move, so
// a loop with no iterations raises no new error. An indexed access stays behind its bounds check.
bool HoistInvariants(Module& module);

}  // namespace runnel::ir

#endif  // RUNNEL_COMPILER_PASSES_HOIST_INVARIANTS_H_

#ifndef RUNNEL_COMPILER_PASSES_HOIST_INVARIANTS_H_
#define RUNNEL_COMPILER_PASSES_HOIST_INVARIANTS_H_

#include "compiler/ir/ir.h"

namespace runnel::ir {

// Moves what is the same on every trip before its loop. Only what cannot fail moves, so a loop of
// no trips raises nothing new; an indexed access stays behind its check.
bool HoistInvariants(Module& module);

}  // namespace runnel::ir

#endif  // RUNNEL_COMPILER_PASSES_HOIST_INVARIANTS_H_

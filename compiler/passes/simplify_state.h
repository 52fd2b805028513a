#ifndef RUNNEL_COMPILER_PASSES_SIMPLIFY_STATE_H_
#define RUNNEL_COMPILER_PASSES_SIMPLIFY_STATE_H_

#include "compiler/ir/ir.h"

namespace runnel::ir {

// Shrinks the state of loops and conditionals. The pass removes values that a loop never changes or
// that every branch yields alike, and merges counters with the same start and step.
bool SimplifyState(Module& module);

}  // namespace runnel::ir

#endif  // RUNNEL_COMPILER_PASSES_SIMPLIFY_STATE_H_

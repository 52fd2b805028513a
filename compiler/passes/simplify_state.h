#ifndef RUNNEL_COMPILER_PASSES_SIMPLIFY_STATE_H_
#define RUNNEL_COMPILER_PASSES_SIMPLIFY_STATE_H_

#include "compiler/ir/ir.h"

namespace runnel::ir {

// Stops carrying what a loop never changes, or what every branch yields alike, and merges counters
// that start and step alike.
bool SimplifyState(Module& module);

}  // namespace runnel::ir

#endif  // RUNNEL_COMPILER_PASSES_SIMPLIFY_STATE_H_

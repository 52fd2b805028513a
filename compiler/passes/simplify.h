#ifndef RUNNEL_COMPILER_PASSES_SIMPLIFY_H_
#define RUNNEL_COMPILER_PASSES_SIMPLIFY_H_

#include "compiler/ir/ir.h"

namespace runnel::ir {

// Applies local identities that are exact for every input. Above all, the pass joins chains of
// views, so that later stages see straight through to the array that is read.
bool Simplify(Module& module);

}  // namespace runnel::ir

#endif  // RUNNEL_COMPILER_PASSES_SIMPLIFY_H_

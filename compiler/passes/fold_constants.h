#ifndef RUNNEL_COMPILER_PASSES_FOLD_CONSTANTS_H_
#define RUNNEL_COMPILER_PASSES_FOLD_CONSTANTS_H_

#include "compiler/ir/ir.h"

namespace runnel::ir {

// Evaluates small instructions whose operands are constants. It makes no array larger than those
// that it came from, since a broadcast is cheaper to read than its result.
bool FoldConstants(Module& module);

}  // namespace runnel::ir

#endif  // RUNNEL_COMPILER_PASSES_FOLD_CONSTANTS_H_

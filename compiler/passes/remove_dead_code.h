#ifndef RUNNEL_COMPILER_PASSES_REMOVE_DEAD_CODE_H_
#define RUNNEL_COMPILER_PASSES_REMOVE_DEAD_CODE_H_

#include "compiler/ir/ir.h"

namespace runnel::ir {

// Removes what neither a result nor an effect needs, including loop state that feeds only itself.
bool RemoveDeadCode(Module& module);

}  // namespace runnel::ir

#endif  // RUNNEL_COMPILER_PASSES_REMOVE_DEAD_CODE_H_

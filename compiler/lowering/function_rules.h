#ifndef RUNNEL_COMPILER_LOWERING_FUNCTION_RULES_H_
#define RUNNEL_COMPILER_LOWERING_FUNCTION_RULES_H_

#include "compiler/lowering/rules.h"

namespace runnel::lowering {

// Ops on elements that the IR has no opcode for. Compiled code calls their kernels.
void AddFunctionRules(Rules& rules);

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_FUNCTION_RULES_H_

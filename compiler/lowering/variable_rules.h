#ifndef RUNNEL_COMPILER_LOWERING_VARIABLE_RULES_H_
#define RUNNEL_COMPILER_LOWERING_VARIABLE_RULES_H_

#include "compiler/lowering/rules.h"

namespace runnel::lowering {

// Variables, whose values are arguments and results of the module.
void AddVariableRules(Rules& rules);

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_VARIABLE_RULES_H_

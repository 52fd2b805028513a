#ifndef RUNNEL_COMPILER_LOWERING_VALUE_RULES_H_
#define RUNNEL_COMPILER_LOWERING_VALUE_RULES_H_

#include "compiler/lowering/rules.h"

namespace runnel::lowering {

// Ops that hand tensors on, describe them or check them.
void AddValueRules(Rules& rules);

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_VALUE_RULES_H_

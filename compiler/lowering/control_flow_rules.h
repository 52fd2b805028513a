#ifndef RUNNEL_COMPILER_LOWERING_CONTROL_FLOW_RULES_H_
#define RUNNEL_COMPILER_LOWERING_CONTROL_FLOW_RULES_H_

#include "compiler/lowering/rules.h"

namespace runnel::lowering {

// Calls, branches and loops.
void AddControlFlowRules(Rules& rules);

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_CONTROL_FLOW_RULES_H_

#ifndef RUNNEL_COMPILER_LOWERING_JOIN_RULES_H_
#define RUNNEL_COMPILER_LOWERING_JOIN_RULES_H_

#include "compiler/lowering/rules.h"

namespace runnel::lowering {

// Ops that join, split or pad tensors.
void AddJoinRules(Rules& rules);

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_JOIN_RULES_H_

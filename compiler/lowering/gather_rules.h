#ifndef RUNNEL_COMPILER_LOWERING_GATHER_RULES_H_
#define RUNNEL_COMPILER_LOWERING_GATHER_RULES_H_

#include "compiler/lowering/rules.h"

namespace runnel::lowering {

// Gathers, scatters and segment sums.
void AddGatherRules(Rules& rules);

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_GATHER_RULES_H_

#ifndef RUNNEL_COMPILER_LOWERING_REDUCTION_RULES_H_
#define RUNNEL_COMPILER_LOWERING_REDUCTION_RULES_H_

#include "compiler/lowering/rules.h"

namespace runnel::lowering {

// Reductions, scans and softmax.
void AddReductionRules(Rules& rules);

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_REDUCTION_RULES_H_

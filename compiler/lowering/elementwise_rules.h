#ifndef RUNNEL_COMPILER_LOWERING_ELEMENTWISE_RULES_H_
#define RUNNEL_COMPILER_LOWERING_ELEMENTWISE_RULES_H_

#include "compiler/lowering/rules.h"

namespace runnel::lowering {

// Arithmetic, comparisons, activations and casts.
void AddElementwiseRules(Rules& rules);

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_ELEMENTWISE_RULES_H_

#ifndef RUNNEL_COMPILER_LOWERING_GRADIENT_RULES_H_
#define RUNNEL_COMPILER_LOWERING_GRADIENT_RULES_H_

#include "compiler/lowering/rules.h"

namespace runnel::lowering {

// The checks and the arithmetic on shapes that gradients need. The rest of them are compositions.
void AddGradientRules(Rules& rules);

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_GRADIENT_RULES_H_

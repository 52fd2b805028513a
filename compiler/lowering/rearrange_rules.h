#ifndef RUNNEL_COMPILER_LOWERING_REARRANGE_RULES_H_
#define RUNNEL_COMPILER_LOWERING_REARRANGE_RULES_H_

#include "compiler/lowering/rules.h"

namespace runnel::lowering {

// Ops that change a shape or reorder elements.
void AddRearrangeRules(Rules& rules);

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_REARRANGE_RULES_H_

#ifndef RUNNEL_COMPILER_LOWERING_PATTERN_RULES_H_
#define RUNNEL_COMPILER_LOWERING_PATTERN_RULES_H_

#include "compiler/lowering/rules.h"

namespace runnel::lowering {

// Ranges, fills and masks.
void AddPatternRules(Rules& rules);

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_PATTERN_RULES_H_

#ifndef RUNNEL_COMPILER_LOWERING_GROUPING_RULES_H_
#define RUNNEL_COMPILER_LOWERING_GROUPING_RULES_H_

#include "compiler/lowering/rules.h"

namespace runnel::lowering {

// Segment reductions and searches whose results' shapes follow from their operands'.
void AddGroupingRules(Rules& rules);

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_GROUPING_RULES_H_

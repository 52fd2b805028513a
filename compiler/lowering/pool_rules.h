#ifndef RUNNEL_COMPILER_LOWERING_POOL_RULES_H_
#define RUNNEL_COMPILER_LOWERING_POOL_RULES_H_

#include "compiler/lowering/rules.h"

namespace runnel::lowering {

void AddPoolRules(Rules& rules);

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_POOL_RULES_H_

#ifndef RUNNEL_COMPILER_LOWERING_ALL_RULES_H_
#define RUNNEL_COMPILER_LOWERING_ALL_RULES_H_

#include "compiler/lowering/rules.h"

namespace runnel::lowering {

const Rules& AllRules();

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_ALL_RULES_H_

#ifndef RUNNEL_COMPILER_LOWERING_ALL_RULES_H_
#define RUNNEL_COMPILER_LOWERING_ALL_RULES_H_

#include "compiler/lowering/rules.h"

namespace runnel::lowering {

// Returns the table of every op that the compiler can lower.
const Rules& AllRules();

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_ALL_RULES_H_

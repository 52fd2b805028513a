#ifndef RUNNEL_COMPILER_LOWERING_LIST_RULES_H_
#define RUNNEL_COMPILER_LOWERING_LIST_RULES_H_

#include "compiler/lowering/rules.h"

namespace runnel::lowering {

// TensorLists of a fixed length.
void AddListRules(Rules& rules);

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_LIST_RULES_H_

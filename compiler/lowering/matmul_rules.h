#ifndef RUNNEL_COMPILER_LOWERING_MATMUL_RULES_H_
#define RUNNEL_COMPILER_LOWERING_MATMUL_RULES_H_

#include "compiler/lowering/rules.h"

namespace runnel::lowering {

// Matmuls and Einsum.
void AddMatMulRules(Rules& rules);

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_MATMUL_RULES_H_

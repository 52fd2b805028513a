#ifndef RUNNEL_COMPILER_LOWERING_BATCH_NORM_RULES_H_
#define RUNNEL_COMPILER_LOWERING_BATCH_NORM_RULES_H_

#include "compiler/lowering/rules.h"

namespace runnel::lowering {

// FusedBatchNorm, which is also how Keras 2 spells layer normalization.
void AddBatchNormRules(Rules& rules);

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_BATCH_NORM_RULES_H_

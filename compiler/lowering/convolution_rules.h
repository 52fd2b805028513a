#ifndef RUNNEL_COMPILER_LOWERING_CONVOLUTION_RULES_H_
#define RUNNEL_COMPILER_LOWERING_CONVOLUTION_RULES_H_

#include "compiler/lowering/rules.h"

namespace runnel::lowering {

// Convolutions that are faster as a generated product than in the executor's kernels.
void AddConvolutionRules(Rules& rules);

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_CONVOLUTION_RULES_H_

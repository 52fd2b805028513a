#ifndef RUNNEL_COMPILER_LOWERING_CONVOLUTION_RULES_H_
#define RUNNEL_COMPILER_LOWERING_CONVOLUTION_RULES_H_

#include "compiler/lowering/rules.h"

namespace runnel::lowering {

// 2-D convolutions, as generated matmuls where that is faster than a library call.
void AddConvolutionRules(Rules& rules);

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_CONVOLUTION_RULES_H_

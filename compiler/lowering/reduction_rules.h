#ifndef RUNNEL_COMPILER_LOWERING_REDUCTION_RULES_H_
#define RUNNEL_COMPILER_LOWERING_REDUCTION_RULES_H_

#include "compiler/lowering/lib/rearrange.h"
#include "compiler/lowering/rules.h"

namespace runnel::lowering {

// Reductions, scans and softmax.
void AddReductionRules(Rules& rules);

// Returns how many elements of `x` go into each result of a reduction over `axes`.
Dim CountOf(Array x, const Axes& axes);
Array Mean(Op& op, Array x, const Axes& axes);

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_REDUCTION_RULES_H_

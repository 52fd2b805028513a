#ifndef RUNNEL_COMPILER_LOWERING_SLICE_RULES_H_
#define RUNNEL_COMPILER_LOWERING_SLICE_RULES_H_

#include "compiler/lowering/rules.h"

namespace runnel::lowering {

// Slices, whose start may be known only at run time.
void AddSliceRules(Rules& rules);

// `x` with input 4 written to the slice that inputs 1 to 3 select.
absl::StatusOr<Array> UpdateStridedSlice(Op& op, Array x);

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_SLICE_RULES_H_

#ifndef RUNNEL_COMPILER_LOWERING_SLICE_RULES_H_
#define RUNNEL_COMPILER_LOWERING_SLICE_RULES_H_

#include "compiler/lowering/rules.h"

namespace runnel::lowering {

// The message of the check on a window whose start is known only at run time. The executor clamps a
// strided slice that fails it, so this is the only check that may fail in a valid call.
inline constexpr char kWindowCheck[] = "a slice does not lie inside its input";

// Slices, whose start may be known only at run time.
void AddSliceRules(Rules& rules);

// Returns `x` with input 4 written to the slice that inputs 1 to 3 select.
absl::StatusOr<Array> UpdateStridedSlice(Op& op, Array x);

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_SLICE_RULES_H_

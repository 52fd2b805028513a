#ifndef RUNNEL_COMPILER_LOWERING_LIB_LOOPS_H_
#define RUNNEL_COMPILER_LOWERING_LIB_LOOPS_H_

#include "absl/functional/function_ref.h"
#include "compiler/lowering/lib/array.h"

namespace runnel::lowering {

// Replaces `state` by `body(state)` for as long as `condition(state)`, and returns the last.
Arrays WhileLoop(const Arrays& state, absl::FunctionRef<Array(const Arrays&)> condition,
                 absl::FunctionRef<Arrays(const Arrays&)> body);

// Runs `body(index, state)` for each index in [0, count), of `dtype`. The count is a constant in
// the condition and not part of the state, so that passes can find the trip count.
Arrays ForEachIndex(ir::Builder& builder, DataType dtype, const Dim& count, Arrays state,
                    absl::FunctionRef<Arrays(Array, const Arrays&)> body);

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_LIB_LOOPS_H_

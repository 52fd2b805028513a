#ifndef RUNNEL_COMPILER_LOWERING_TENSOR_ARRAY_RULES_H_
#define RUNNEL_COMPILER_LOWERING_TENSOR_ARRAY_RULES_H_

#include "compiler/lowering/rules.h"

namespace runnel::lowering {

// The TensorArrays of TensorFlow 1's loops, where a region makes them and keeps them to itself.
// They are state, as variables are, so their flow values carry nothing.
void AddTensorArrayRules(Rules& rules);

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_TENSOR_ARRAY_RULES_H_

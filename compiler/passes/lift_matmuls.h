#ifndef RUNNEL_COMPILER_PASSES_LIFT_MATMULS_H_
#define RUNNEL_COMPILER_PASSES_LIFT_MATMULS_H_

#include "compiler/ir/ir.h"

namespace runnel::ir {

// Batches the matmuls of a recurrent loop. If each iteration multiplies one step of a sequence by
// fixed weights, the whole sequence is multiplied before the loop instead, which reads the weights
// only once. If a cell multiplies the concatenation of its input and its state, the input's part is
// split off and lifted.
bool LiftMatMuls(Module& module);

}  // namespace runnel::ir

#endif  // RUNNEL_COMPILER_PASSES_LIFT_MATMULS_H_

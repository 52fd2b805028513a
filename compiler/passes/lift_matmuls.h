#ifndef RUNNEL_COMPILER_PASSES_LIFT_MATMULS_H_
#define RUNNEL_COMPILER_PASSES_LIFT_MATMULS_H_

#include "compiler/ir/ir.h"

namespace runnel::ir {

// Where each trip of a loop multiplies one step of a sequence by fixed weights, multiplies the
// whole sequence before the loop instead: one large matmul reads the weights once, not once a
// step. A cell that multiplies its input and its state side by side has the input's share split
// off.
bool LiftMatMuls(Module& module);

}  // namespace runnel::ir

#endif  // RUNNEL_COMPILER_PASSES_LIFT_MATMULS_H_

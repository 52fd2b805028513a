#ifndef RUNNEL_FRAMEWORK_OPS_ARRAY_DIAGONAL_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_ARRAY_DIAGONAL_OPS_H_

#include "framework/op_def.h"

namespace runnel {

// Ops that make, read or replace diagonals. Each has a layered CopyPlan.
void DefineDiagonalOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_ARRAY_DIAGONAL_OPS_H_

#ifndef RUNNEL_FRAMEWORK_OPS_LINALG_DECOMPOSITION_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_LINALG_DECOMPOSITION_OPS_H_
#include "framework/op_def.h"

namespace runnel {

// Ops on one matrix: its factors, determinant, inverse and other functions.
void DefineDecompositionOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_LINALG_DECOMPOSITION_OPS_H_

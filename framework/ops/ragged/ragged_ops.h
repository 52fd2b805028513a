#ifndef RUNNEL_FRAMEWORK_OPS_RAGGED_RAGGED_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_RAGGED_RAGGED_OPS_H_

#include "framework/op_def.h"

namespace runnel {

// Ops on ragged tensors, which are flat values and a partition into rows for each ragged axis.
void DefineRaggedOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_RAGGED_RAGGED_OPS_H_

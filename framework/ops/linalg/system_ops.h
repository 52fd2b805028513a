#ifndef RUNNEL_FRAMEWORK_OPS_LINALG_SYSTEM_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_LINALG_SYSTEM_OPS_H_
#include "framework/op_def.h"

namespace runnel {

// Ops on a matrix and right-hand sides.
void DefineLinearSystemOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_LINALG_SYSTEM_OPS_H_

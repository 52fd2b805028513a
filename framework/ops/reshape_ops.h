#ifndef RUNNEL_FRAMEWORK_OPS_RESHAPE_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_RESHAPE_OPS_H_

#include "framework/op_def.h"

namespace runnel {

// Ops whose output is their first input under another shape.
void DefineReshapeOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_RESHAPE_OPS_H_

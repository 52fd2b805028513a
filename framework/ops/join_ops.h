#ifndef RUNNEL_FRAMEWORK_OPS_JOIN_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_JOIN_OPS_H_

#include "framework/op_def.h"

namespace runnel {

// Ops that join tensors along an axis, or split one. Their plan is a CopyPlan.
void DefineJoinOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_JOIN_OPS_H_

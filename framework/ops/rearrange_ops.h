#ifndef RUNNEL_FRAMEWORK_OPS_REARRANGE_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_REARRANGE_OPS_H_

#include "framework/op_def.h"

namespace runnel {

// Ops that permute, reverse or repeat the elements of one tensor. Their plan is a CopyPlan.
void DefineRearrangeOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_REARRANGE_OPS_H_

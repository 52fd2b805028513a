#ifndef RUNNEL_FRAMEWORK_OPS_ELEMENTWISE_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_ELEMENTWISE_OPS_H_

#include "framework/graph/op_def.h"

namespace runnel {

// Ops with more than one operand have a BroadcastPlan, AddN apart.
void DefineElementwiseOps(OpRegistry& ops);

// The shape function of an op whose two or three inputs broadcast. It leaves a BroadcastPlan.
absl::Status BroadcastShape(ShapeContext& c);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_ELEMENTWISE_OPS_H_

#ifndef RUNNEL_FRAMEWORK_OPS_CONTROL_FLOW_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_CONTROL_FLOW_OPS_H_

#include "framework/op_def.h"

namespace runnel {

// Calls, functional control flow, and TensorFlow 1's dataflow control flow.
void DefineControlFlowOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_CONTROL_FLOW_OPS_H_

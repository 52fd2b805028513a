#ifndef RUNNEL_FRAMEWORK_OPS_PAD_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_PAD_OPS_H_

#include "framework/op_def.h"

namespace runnel {

// Ops that pad or crop. Their plan is a CopyPlan.
void DefinePadOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_PAD_OPS_H_

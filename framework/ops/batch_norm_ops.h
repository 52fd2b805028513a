#ifndef RUNNEL_FRAMEWORK_OPS_BATCH_NORM_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_BATCH_NORM_OPS_H_

#include "framework/op_def.h"

namespace runnel {

// Their plan is an AxisPlan around the channels.
void DefineBatchNormOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_BATCH_NORM_OPS_H_

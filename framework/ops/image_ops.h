#ifndef RUNNEL_FRAMEWORK_OPS_IMAGE_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_IMAGE_OPS_H_

#include "framework/op_def.h"

namespace runnel {

// Pooling, whose plan is a Window; batch normalization, whose plan is an AxisPlan around the
// channels; and resizing.
void DefineImageOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_IMAGE_OPS_H_

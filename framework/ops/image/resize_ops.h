#ifndef RUNNEL_FRAMEWORK_OPS_IMAGE_RESIZE_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_IMAGE_RESIZE_OPS_H_

#include "framework/op_def.h"

namespace runnel {

// The ops that resample whole images along each axis, and their gradients.
void DefineResizeOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_IMAGE_RESIZE_OPS_H_

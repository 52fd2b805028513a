#ifndef RUNNEL_FRAMEWORK_OPS_IMAGE_COLOR_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_IMAGE_COLOR_OPS_H_

#include "framework/op_def.h"

namespace runnel {

// The ops that convert, adjust or paint the colours of pixels.
void DefineColorOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_IMAGE_COLOR_OPS_H_

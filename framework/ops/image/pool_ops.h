#ifndef RUNNEL_FRAMEWORK_OPS_IMAGE_POOL_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_IMAGE_POOL_OPS_H_

#include "framework/op_def.h"

namespace runnel {

// Max and average pooling, and their gradients. The plan is a Window. Where MaxPoolV2 pools
// channels, that slides along rows of one channel, each of which is a pixel of the input.
void DefinePoolOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_IMAGE_POOL_OPS_H_

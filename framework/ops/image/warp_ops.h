#ifndef RUNNEL_FRAMEWORK_OPS_IMAGE_WARP_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_IMAGE_WARP_OPS_H_

#include "framework/op_def.h"

namespace runnel {

// The ops that sample images where another input says: in boxes, in glimpses, or by a projection.
void DefineWarpOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_IMAGE_WARP_OPS_H_

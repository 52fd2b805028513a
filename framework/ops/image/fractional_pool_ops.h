#ifndef RUNNEL_FRAMEWORK_OPS_IMAGE_FRACTIONAL_POOL_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_IMAGE_FRACTIONAL_POOL_OPS_H_

#include "framework/op_def.h"

namespace runnel {

// Pooling over cells whose borders are drawn at random (Graham, "Fractional Max-Pooling").
void DefineFractionalPoolOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_IMAGE_FRACTIONAL_POOL_OPS_H_

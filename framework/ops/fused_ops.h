#ifndef RUNNEL_FRAMEWORK_OPS_FUSED_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_FUSED_OPS_H_

#include "framework/op_def.h"

namespace runnel {

// The internal ops that TensorFlow's optimizer makes, such as _FusedConv2D, which reach a file when
// an optimized graph is saved. Each is taken apart, so that Runnel's own passes can fuse it again.
void DefineFusedOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_FUSED_OPS_H_

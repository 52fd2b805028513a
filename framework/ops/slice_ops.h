#ifndef RUNNEL_FRAMEWORK_OPS_SLICE_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_SLICE_OPS_H_

#include "framework/op_def.h"

namespace runnel {

// Slice and StridedSlice have a CopyPlan. So has TensorStridedSliceUpdate, whose copies go from
// the new values into its first input.
void DefineSliceOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_SLICE_OPS_H_

#ifndef RUNNEL_FRAMEWORK_OPS_SLICE_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_SLICE_OPS_H_

#include "framework/graph/op_def.h"

namespace runnel {

// Slice, StridedSlice and its gradient have a CopyPlan. So has TensorStridedSliceUpdate, whose
// copies go from the new values into its first input.
void DefineSliceOps(OpRegistry& ops);

// TensorStridedSliceUpdate's shape function. The op that updates a variable calls it from its
// kernel, since only there is the variable's shape known.
absl::Status StridedSliceUpdateShape(ShapeContext& c);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_SLICE_OPS_H_

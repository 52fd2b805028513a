#ifndef RUNNEL_FRAMEWORK_OPS_GROUPING_SEGMENT_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_GROUPING_SEGMENT_OPS_H_

#include "absl/status/statusor.h"
#include "framework/graph/op_def.h"
#include "framework/tensor/tensor.h"

namespace runnel {

// Ops that reduce the rows of a tensor which share a segment id.
void DefineSegmentOps(OpRegistry& ops);

// Returns the number of segments that sorted ids imply. It checks them.
absl::StatusOr<int64_t> CountSortedSegments(const Tensor& ids);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_GROUPING_SEGMENT_OPS_H_

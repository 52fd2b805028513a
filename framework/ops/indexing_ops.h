#ifndef RUNNEL_FRAMEWORK_OPS_INDEXING_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_INDEXING_OPS_H_

#include "absl/status/statusor.h"
#include "framework/op_def.h"
#include "framework/tensor.h"

namespace runnel {

// Ops that select or place elements by the values of another tensor, gather and scatter apart.
// OneHot's plan is an AxisPlan over its output, and ReverseSequence's a ReverseSequencePlan.
void DefineIndexingOps(OpRegistry& ops);

// The number of rows that SegmentSum gives for these ids, which it checks.
absl::StatusOr<int64_t> CountSortedSegments(const Tensor& ids);

struct ReverseSequencePlan {
  int batch_axis, sequence_axis;
};

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_INDEXING_OPS_H_

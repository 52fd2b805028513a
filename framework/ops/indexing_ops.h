#ifndef RUNNEL_FRAMEWORK_OPS_INDEXING_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_INDEXING_OPS_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "framework/graph/op_def.h"
#include "framework/tensor/shape.h"

namespace runnel {

// Ops that select or place elements by the values of another tensor, gather and scatter apart.
// OneHot's plan is an AxisPlan over its output, and ReverseSequence's a ReverseSequencePlan.
void DefineIndexingOps(OpRegistry& ops);

// Returns the dimensions of `data` after those that it shares with `ids`, which `role` names.
absl::StatusOr<Shape> RowShape(const Shape& data, const Shape& ids, std::string_view role);

struct ReverseSequencePlan {
  int batch_axis, sequence_axis;
};

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_INDEXING_OPS_H_

#ifndef RUNNEL_FRAMEWORK_BRANCHING_H_
#define RUNNEL_FRAMEWORK_BRANCHING_H_

#include "absl/status/statusor.h"
#include "framework/tensor.h"

namespace runnel {

// A scalar is true unless it is zero or the empty string; any other tensor unless it is empty.
absl::StatusOr<bool> ToBool(const Tensor& condition);

// Which callee of an If or a Case runs. A Case takes its last for any index out of range.
absl::StatusOr<int> IfBranch(const Tensor& condition);
absl::StatusOr<int> CaseBranch(const Tensor& index, int branches);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_BRANCHING_H_

#ifndef RUNNEL_FRAMEWORK_TENSOR_BRANCHING_H_
#define RUNNEL_FRAMEWORK_TENSOR_BRANCHING_H_

#include "absl/status/statusor.h"
#include "framework/tensor/tensor.h"

// The rules by which If, Case and While read their conditions.
namespace runnel {

// Converts a condition as TensorFlow does. A scalar is true unless it is zero or the empty string,
// and any other tensor is true unless it is empty.
absl::StatusOr<bool> ToBool(const Tensor& condition);

// These functions return the index of the branch that an If or a Case runs. A Case runs its last
// branch for any index that is out of range.
absl::StatusOr<int> IfBranch(const Tensor& condition);
absl::StatusOr<int> CaseBranch(const Tensor& index, int branches);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_TENSOR_BRANCHING_H_

#include "framework/tensor/branching.h"

#include "framework/base/errors.h"

namespace runnel {

absl::StatusOr<bool> ToBool(const Tensor& condition) {
  if (condition.rank() > 0) return condition.size() > 0;
  switch (condition.dtype()) {
    case DataType::kBool:
      return condition.scalar<bool>();
    case DataType::kFloat32:
      return condition.scalar<float>() != 0;
    case DataType::kFloat64:
      return condition.scalar<double>() != 0;
    case DataType::kFloat16:
    case DataType::kBfloat16:
      return (condition.scalar<uint16_t>() & 0x7fff) != 0;
    case DataType::kString:
      return !condition.scalar<std::string>().empty();
    default:
      if (kIntegerTypes.contains(condition.dtype())) return condition.IntAt(0) != 0;
      return InvalidArgument("a scalar %v cannot serve as a condition", condition.dtype());
  }
}

absl::StatusOr<int> IfBranch(const Tensor& condition) {
  ASSIGN_OR_RETURN(const bool holds, ToBool(condition));
  return holds ? 0 : 1;
}

absl::StatusOr<int> CaseBranch(const Tensor& index, int branches) {
  if (index.rank() != 0)
    return InvalidArgument("branch_index must be a scalar, but has shape %v", index.shape());
  if (branches == 0) return InvalidArgument("there are no branches");
  const int32_t branch = index.scalar<int32_t>();
  return branch >= 0 && branch < branches ? branch : branches - 1;
}

}  // namespace runnel

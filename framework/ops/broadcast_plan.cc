#include "framework/ops/broadcast_plan.h"

namespace runnel {

Ints BroadcastStrides(const Shape& operand, int rank) {
  Ints strides(rank, 0);
  int64_t stride = 1;
  for (int back = 1; back <= operand.rank(); ++back) {
    const int64_t size = operand.dim(operand.rank() - back);
    if (size != 1) strides[rank - back] = stride;
    stride *= size;
  }
  return strides;
}

BroadcastPlan BroadcastPlan::Make(const Shape& result, std::span<const Shape> operands) {
  BroadcastPlan plan;
  plan.size = result.num_elements();
  std::array<Ints, 3> full;
  for (size_t i = 0; i < operands.size(); ++i)
    full[i] = BroadcastStrides(operands[i], result.rank());
  for (int axis = 0; axis < result.rank() && plan.size > 1; ++axis) {
    const int64_t size = result.dim(axis);
    if (size == 1) continue;
    bool merges = !plan.dims.empty();
    for (size_t i = 0; i < operands.size() && merges; ++i)
      merges = plan.strides[i].back() == full[i][axis] * size;
    if (!merges) plan.dims.push_back(1);
    plan.dims.back() *= size;
    for (size_t i = 0; i < operands.size(); ++i) {
      plan.strides[i].resize(plan.dims.size());
      plan.strides[i].back() = full[i][axis];
    }
  }
  if (plan.dims.empty()) {
    plan.dims = {plan.size};
    plan.strides.fill({1});
  }
  return plan;
}

int64_t BroadcastPlan::OffsetOf(int operand, int64_t index) const {
  int64_t offset = 0;
  for (size_t axis = dims.size(); axis-- > 1;) {
    offset += index % dims[axis] * strides[operand][axis];
    index /= dims[axis];
  }
  return offset + index * strides[operand][0];
}

}  // namespace runnel

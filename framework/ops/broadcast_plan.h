#ifndef RUNNEL_FRAMEWORK_OPS_BROADCAST_PLAN_H_
#define RUNNEL_FRAMEWORK_OPS_BROADCAST_PLAN_H_

#include <array>
#include <cstdint>
#include <span>

#include "framework/shape.h"

namespace runnel {

// How up to three operands line up with a dense result. Axes that all of them step through evenly
// are merged, and at least one remains. An operand's last stride is therefore 0 or 1.
struct BroadcastPlan {
  // Each operand must broadcast to `result`.
  static BroadcastPlan Make(const Shape& result, std::span<const Shape> operands);

  // Where the element at flat `index` of the result comes from.
  int64_t OffsetOf(int operand, int64_t index) const;

  Ints dims;
  std::array<Ints, 3> strides;
  int64_t size = 0;
};

// Strides that read a tensor of shape `operand` as one of rank `rank` that it broadcasts to.
Ints BroadcastStrides(const Shape& operand, int rank);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_BROADCAST_PLAN_H_

#ifndef RUNNEL_FRAMEWORK_OPS_BROADCAST_PLAN_H_
#define RUNNEL_FRAMEWORK_OPS_BROADCAST_PLAN_H_

#include <array>
#include <cstdint>
#include <span>

#include "framework/tensor/shape.h"

namespace runnel {

// A BroadcastPlan says how up to three operands line up with a dense result. Adjacent axes are
// merged where all operands step through them evenly, and at least one axis remains. An operand's
// last stride is therefore 0 or 1.
struct BroadcastPlan {
  // Each operand must broadcast to `result`.
  static BroadcastPlan Make(const Shape& result, std::span<const Shape> operands);

  // Returns the offset in an operand of the element that goes to flat `index` of the result.
  int64_t OffsetOf(int operand, int64_t index) const;

  Ints dims;
  std::array<Ints, 3> strides;
  int64_t size = 0;
};

// Returns the strides that read a tensor of shape `operand` as if it were broadcast to `rank` axes.
Ints BroadcastStrides(const Shape& operand, int rank);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_BROADCAST_PLAN_H_

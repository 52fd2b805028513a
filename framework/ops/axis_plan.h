#ifndef RUNNEL_FRAMEWORK_OPS_AXIS_PLAN_H_
#define RUNNEL_FRAMEWORK_OPS_AXIS_PLAN_H_

#include <cstdint>

#include "framework/tensor/shape.h"

namespace runnel {

// An AxisPlan views a tensor as [outer, length, inner] around one axis, so that a kernel needs no
// case for each rank.
struct AxisPlan {
  static AxisPlan Of(const Shape& shape, int axis) {
    return {shape.Elements(0, axis), shape.dim(axis), shape.ElementsFrom(axis + 1)};
  }

  int64_t outer, length, inner;
};

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_AXIS_PLAN_H_

#ifndef RUNNEL_FRAMEWORK_OPS_REDUCTION_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_REDUCTION_OPS_H_

#include <cstdint>

#include "absl/container/inlined_vector.h"
#include "framework/graph/op_def.h"
#include "framework/ops/axis_plan.h"

namespace runnel {

// A ReductionPlan is the plan of Sum, Mean and the other reductions. It has one or more stages,
// each of which reduces one run of adjacent axes of the previous stage's result.
struct ReductionPlan {
  absl::InlinedVector<AxisPlan, 2> stages;
  int64_t count = 1;  // How many elements go into each result.
};

// The other ops here work along one axis, and have an AxisPlan over their input.
void DefineReductionOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_REDUCTION_OPS_H_

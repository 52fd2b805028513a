#ifndef RUNNEL_FRAMEWORK_OPS_XLA_REDUCTION_H_
#define RUNNEL_FRAMEWORK_OPS_XLA_REDUCTION_H_

#include "absl/status/statusor.h"
#include "framework/ops/xla/body.h"
#include "framework/ops/xla/value.h"

namespace runnel::xla {

// Fails unless `inputs` have one shape, and each has a scalar of its dtype among `initial`.
absl::Status CheckReduction(const Values& inputs, const Values& initial);

// Combines the elements along `axes`, in row-major order and after `initial`, but in any grouping.
absl::StatusOr<Values> Reduce(const Values& inputs, const Values& initial, const Ints& axes,
                              const Body& body);

// One of TensorFlow's reductions, such as Sum.
Value ReduceBy(std::string_view op, const Value& x, const Ints& axes);

// Returns `body.Combine(initial, reduced)`, unless that is sure to change nothing.
Values CombineWithInitial(const Body& body, Combiner combiner, const Values& initial,
                          const Values& reduced);

// Along one axis: `count` windows that start `stride` apart, each of `size` elements, which is at
// least 1, that lie `dilation` apart.
struct AxisWindows {
  int64_t axis = 0;
  Dim count = 1, size = 1, stride = 1, dilation = 1;
};

// Combines the elements of each window in order. It takes O(log size) passes.
Values FoldWindows(const Values& inputs, const AxisWindows& windows, const Body& body);

}  // namespace runnel::xla

#endif  // RUNNEL_FRAMEWORK_OPS_XLA_REDUCTION_H_

#ifndef RUNNEL_FRAMEWORK_OPS_XLA_SORT_H_
#define RUNNEL_FRAMEWORK_OPS_XLA_SORT_H_

#include "absl/status/statusor.h"
#include "framework/ops/xla/body.h"
#include "framework/ops/xla/value.h"

namespace runnel::xla {

// Sorts `inputs` together along `axis`, which may count from the end. `precedes` takes two elements
// of each input in turn. The sort is stable.
absl::StatusOr<Values> Sort(const Values& inputs, int64_t axis, const Body& precedes);

// Returns the `k` greatest elements along the last axis, in the total order, and their int32
// positions.
absl::StatusOr<Values> TopK(const Value& x, const Dim& k);

}  // namespace runnel::xla

#endif  // RUNNEL_FRAMEWORK_OPS_XLA_SORT_H_

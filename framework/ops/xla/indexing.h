#ifndef RUNNEL_FRAMEWORK_OPS_XLA_INDEXING_H_
#define RUNNEL_FRAMEWORK_OPS_XLA_INDEXING_H_

#include "absl/status/statusor.h"
#include "framework/ops/xla/body.h"
#include "framework/ops/xla/value.h"

namespace runnel::xla {

// The dimension numbers of a gather or a scatter. Both relate windows of an operand to a tensor of
// slices: the gather's result, or the scatter's updates.
struct IndexingAxes {
  Ints window = {};     // The axes of the slices that run along a window.
  Ints collapsed = {};  // The operand's axes along which a window has one element, and no axis.
  // These axes of the operand are collapsed too, but a window starts at a coordinate of the
  // indices.
  Ints operand_batching = {};
  Ints indices_batching = {};  // Those coordinates run along these axes of the indices.
  Ints indexed = {};           // The operand's axis for each component of an index.
  int64_t index_vector = 0;    // The axis of the indices that holds the components, or their rank.
};

// A window that starts out of bounds is moved to the nearest place where it fits.
absl::StatusOr<Value> Gather(const Value& operand, const Value& indices, const Dims& slice_sizes,
                             const IndexingAxes& axes);

// A window that does not wholly fit is skipped, as XLA does and JAX relies on. `is_unique` promises
// that no two windows overlap.
absl::StatusOr<Values> Scatter(const Values& operands, const Value& indices, const Values& updates,
                               const IndexingAxes& axes, const Body& body, bool is_unique = false);

}  // namespace runnel::xla

#endif  // RUNNEL_FRAMEWORK_OPS_XLA_INDEXING_H_

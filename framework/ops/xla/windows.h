#ifndef RUNNEL_FRAMEWORK_OPS_XLA_WINDOWS_H_
#define RUNNEL_FRAMEWORK_OPS_XLA_WINDOWS_H_

#include "absl/status/statusor.h"
#include "framework/ops/xla/body.h"
#include "framework/ops/xla/rearrange.h"
#include "framework/ops/xla/value.h"

namespace runnel::xla {

// How windows slide over some axes of an operand. Each list has an entry for each of those axes.
struct Windows {
  // Fails unless the lists have `rank` entries, and those that must be positive are.
  absl::Status Check(int64_t rank) const;
  // Returns how many windows fit along each axis of `dims`.
  Dims Counts(const Dims& dims) const;
  // Returns the padding and dilation that apply to the operand before the windows slide over it.
  Padding ToPadding() const;
  // Sets `low` and `high` from pairs of them.
  void SetPadding(const Dims& pairs);

  Dims sizes = {}, strides = {};
  Dims base_dilations = {}, dilations = {};  // Of the operand, and of a window.
  Dims low = {}, high = {};
};

// Reduces each window, as Reduce does. Padding holds the initial values.
absl::StatusOr<Values> ReduceWindow(const Values& inputs, const Values& initial,
                                    const Windows& windows, const Body& body);

// Has `select` choose an element of each window of `x`, and `scatter` combine that window's element
// of `source` into the same place of a tensor of `initial`. It is the gradient of max pooling.
absl::StatusOr<Value> SelectAndScatter(const Value& x, const Value& source, const Value& initial,
                                       const Windows& windows, const Body& select,
                                       const Body& scatter);

}  // namespace runnel::xla

#endif  // RUNNEL_FRAMEWORK_OPS_XLA_WINDOWS_H_

#ifndef RUNNEL_FRAMEWORK_OPS_XLA_REARRANGE_H_
#define RUNNEL_FRAMEWORK_OPS_XLA_REARRANGE_H_

#include <span>

#include "absl/status/statusor.h"
#include "framework/ops/xla/value.h"

// Operations that move elements. Those that return a plain value trust their axes and sizes.
namespace runnel::xla {

Value Reshape(const Value& x, const Dims& dims);
Value Transpose(const Value& x, std::span<const int64_t> order);
Value Reverse(const Value& x, std::span<const int64_t> axes);
// Each element is its coordinate along `axis`.
Value Iota(Builder& builder, DataType dtype, const Dims& dims, int64_t axis);
// Returns `size` elements along `axis`, from `start` on and `stride` apart.
Value SliceAxis(const Value& x, int64_t axis, const Dim& start, const Dim& size,
                const Dim& stride = 1);
// Joins values of one shape along a new last axis.
Value Stack(const Values& parts);

// As Broadcast, for axes in any order.
absl::StatusOr<Value> BroadcastInDim(const Value& x, const Dims& dims, const Ints& axes);
absl::StatusOr<Value> Slice(const Value& x, const Dims& starts, const Dims& limits,
                            const Dims& strides);
// Returns the first elements along `axis`. `size` must have one entry.
absl::StatusOr<Value> Truncate(const Value& x, int64_t axis, const Dims& size);
absl::StatusOr<Value> Concatenate(const Values& parts, int64_t axis);

// What surrounds and separates the elements along each axis. A negative edge removes elements.
struct Padding {
  static Padding None(int64_t rank) { return {Dims(rank, 0), Dims(rank, 0), Dims(rank, 0)}; }

  Dims low, high, interior;
};
absl::StatusOr<Value> Pad(const Value& x, const Value& filler, const Padding& padding);

// `starts` are integer scalars, which are moved to the nearest place where the window fits.
absl::StatusOr<Value> DynamicSlice(const Value& x, const Values& starts, const Dims& sizes);
absl::StatusOr<Value> DynamicUpdateSlice(const Value& x, const Value& update, const Values& starts);

// Returns `indices` in int32 or int64. Those too large for int64 become its greatest value.
Value AsIndex(const Value& indices);

}  // namespace runnel::xla

#endif  // RUNNEL_FRAMEWORK_OPS_XLA_REARRANGE_H_

#ifndef RUNNEL_KERNELS_CPU_SPARSE_COORDINATES_H_
#define RUNNEL_KERNELS_CPU_SPARSE_COORDINATES_H_

#include <compare>
#include <cstdint>
#include <span>
#include <utility>

#include "absl/status/status.h"
#include "framework/execution/kernel.h"
#include "framework/tensor/tensor.h"
#include "kernels/cpu/grouping/rows.h"

namespace runnel {

// Where the entries of a sparse tensor are: a tuple of `rank` integers for each.
class Coordinates {
 public:
  explicit Coordinates(int64_t rank) : rank_(rank) {}
  Coordinates(int64_t size, int64_t rank, Ints flat)
      : size_(size), rank_(rank), flat_(std::move(flat)) {}
  // From a matrix. The elements of a vector or scalar are tuples of one.
  explicit Coordinates(const Tensor& indices);

  int64_t size() const { return size_; }
  int64_t rank() const { return rank_; }
  IntSpan flat() const { return flat_; }
  IntSpan operator[](int64_t entry) const { return flat().subspan(entry * rank_, rank_); }

  // Returns the new tuple, for the caller to adjust.
  std::span<int64_t> Append(IntSpan tuple);

  Ints Column(int64_t axis) const;
  // An axis of -1 gives zeros.
  Coordinates Columns(IntSpan axes) const;
  Coordinates Rows(IntSpan entries) const;
  // The sum of each tuple's first coordinates times these strides.
  Ints Offsets(IntSpan strides) const;
  // Where each entry is in a dense tensor that is broadcast from `shape`.
  Ints BroadcastOffsets(const Shape& shape) const;
  // The entries in row-major order, with equal ones as they came.
  Ints SortedOrder() const;

  absl::Status CheckBounds(IntSpan shape) const;
  // Fails unless the entries are in row-major order, without repeats.
  absl::Status CheckOrder() const;

  absl::Status Output(KernelContext& c, int index) const;

 private:
  int64_t size_ = 0, rank_;
  Ints flat_;
};

// In row-major order.
std::strong_ordering CompareTuples(IntSpan a, IntSpan b);

// The inverse of Offsets for a dense `shape`. The first coordinate takes any excess.
Coordinates Unravel(IntSpan offsets, const Shape& shape);

struct Groups {
  Coordinates keys;  // The distinct tuples, sorted.
  Ints ids;          // For each entry, its place among them.
};
Groups Group(const Coordinates& entries);

// The shape that an input spells, if a dense tensor could have it.
absl::StatusOr<Shape> DenseShape(const Tensor& shape);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_SPARSE_COORDINATES_H_

#include "kernels/cpu/sparse/coordinates.h"

#include <algorithm>
#include <numeric>

#include "framework/base/errors.h"

namespace runnel {

Coordinates::Coordinates(const Tensor& indices)
    : Coordinates(indices.rank() > 0 ? indices.dim(0) : 1, indices.rank() > 1 ? indices.dim(1) : 1,
                  indices.ToInts()) {}

std::span<int64_t> Coordinates::Append(IntSpan tuple) {
  for (const int64_t coordinate : tuple) flat_.push_back(coordinate);
  ++size_;
  return std::span(flat_).last(rank_);
}

Ints Coordinates::Column(int64_t axis) const { return Columns(Ints{axis}).flat_; }

Coordinates Coordinates::Columns(IntSpan axes) const {
  Ints picked(size_ * axes.size());
  int64_t* out = picked.data();
  for (int64_t i = 0; i < size_; ++i) {
    for (const int64_t axis : axes) *out++ = axis < 0 ? 0 : (*this)[i][axis];
  }
  return {size_, std::ssize(axes), std::move(picked)};
}

Coordinates Coordinates::Rows(IntSpan entries) const {
  Coordinates picked(rank_);
  picked.flat_.reserve(entries.size() * rank_);
  for (const int64_t entry : entries) picked.Append((*this)[entry]);
  return picked;
}

Ints Coordinates::Offsets(IntSpan strides) const {
  Ints offsets(size_);
  for (int64_t i = 0; i < size_; ++i)
    offsets[i] = std::inner_product(strides.begin(), strides.end(), (*this)[i].begin(), int64_t{0});
  return offsets;
}

Ints Coordinates::BroadcastOffsets(const Shape& shape) const {
  Ints strides(rank_ - shape.rank());
  for (int axis = 0; axis < shape.rank(); ++axis)
    strides.push_back(shape.dim(axis) == 1 ? 0 : shape.ElementsFrom(axis + 1));
  return Offsets(strides);
}

Ints Coordinates::SortedOrder() const {
  Ints order = Iota(size_);
  const auto precedes = [&](int64_t a, int64_t b) {
    const std::strong_ordering comparison = CompareTuples((*this)[a], (*this)[b]);
    return comparison == 0 ? a < b : comparison < 0;
  };
  if (!std::ranges::is_sorted(order, precedes)) std::ranges::sort(order, precedes);
  return order;
}

absl::Status Coordinates::CheckBounds(IntSpan shape) const {
  if (std::ranges::any_of(shape, [](int64_t size) { return size < 0; }))
    return InvalidArgument("the shape %s has a negative dimension", FormatInts(shape));
  const auto is_within = [](int64_t at, int64_t size) { return at >= 0 && at < size; };
  for (int64_t i = 0; i < size_; ++i) {
    if (std::ranges::equal((*this)[i], shape, is_within)) continue;
    return InvalidArgument("indices[%d] = %s is out of bounds for the shape %s", i,
                           FormatInts((*this)[i]), FormatInts(shape));
  }
  return absl::OkStatus();
}

absl::Status Coordinates::CheckOrder() const {
  for (int64_t i = 1; i < size_; ++i) {
    const std::strong_ordering comparison = CompareTuples((*this)[i - 1], (*this)[i]);
    if (comparison < 0) continue;
    return InvalidArgument("indices[%d] = %s is %s", i, FormatInts((*this)[i]),
                           comparison == 0 ? "repeated" : "out of order");
  }
  return absl::OkStatus();
}

absl::Status Coordinates::Output(KernelContext& c, int index) const {
  return OutputInts(c, index, flat_, {size_, rank_});
}

std::strong_ordering CompareTuples(IntSpan a, IntSpan b) {
  return std::lexicographical_compare_three_way(a.begin(), a.end(), b.begin(), b.end());
}

Coordinates Unravel(IntSpan offsets, const Shape& shape) {
  const Ints strides = shape.Strides();
  Ints flat(offsets.size() * strides.size());
  int64_t* out = flat.data();
  for (int64_t rest : offsets) {
    for (const int64_t stride : strides) {
      *out = stride == 1 ? rest : rest / stride;
      rest -= *out++ * stride;
    }
  }
  return {std::ssize(offsets), shape.rank(), std::move(flat)};
}

Groups Group(const Coordinates& entries) {
  Groups groups = {.keys = Coordinates(entries.rank()), .ids = Ints(entries.size())};
  Coordinates& keys = groups.keys;
  for (const int64_t entry : entries.SortedOrder()) {
    if (keys.size() == 0 || CompareTuples(keys[keys.size() - 1], entries[entry]) != 0)
      keys.Append(entries[entry]);
    groups.ids[entry] = keys.size() - 1;
  }
  return groups;
}

absl::StatusOr<Shape> DenseShape(const Tensor& shape) {
  if (shape.size() > kMaxRank)
    return InvalidArgument("a shape has %d dimensions; the limit is %d", shape.size(), kMaxRank);
  const Shape dense(shape.ToInts());
  RETURN_IF_ERROR(dense.CheckConcrete());
  return dense;
}

}  // namespace runnel

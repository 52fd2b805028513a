#include "framework/tensor/shape.h"

#include <algorithm>
#include <limits>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "framework/base/errors.h"

namespace runnel {
namespace {

constexpr int64_t kSaturated = std::numeric_limits<int64_t>::max();

}  // namespace

Shape::Shape(std::initializer_list<int64_t> dims) : dims_(dims) {}

Shape::Shape(std::span<const int64_t> dims) : dims_(dims.begin(), dims.end()) {}

Shape Shape::UnknownRank() {
  Shape shape;
  shape.has_rank_ = false;
  return shape;
}

Shape Shape::OfRank(int rank) {
  Shape shape;
  shape.dims_.assign(rank, kUnknownDim);
  return shape;
}

bool Shape::IsFullyKnown() const {
  return has_rank_ && std::ranges::all_of(dims_, [](int64_t size) { return size >= 0; });
}

int64_t Shape::Elements(int begin, int end) const {
  int64_t product = 1;
  for (int axis = begin; axis < end; ++axis) product = MultiplyDims(product, dims_[axis]);
  return product;
}

Ints Shape::Strides() const {
  Ints strides(dims_.size());
  int64_t stride = 1;
  for (int axis = rank() - 1; axis >= 0; --axis) {
    strides[axis] = stride;
    stride *= dims_[axis];
  }
  return strides;
}

Shape Shape::WithDim(int axis, int64_t size) const {
  Shape result = *this;
  result.dims_[axis] = size;
  return result;
}

Shape Shape::WithInsertedDim(int axis, int64_t size) const {
  Shape result = *this;
  if (has_rank_) result.dims_.insert(result.dims_.begin() + axis, size);
  return result;
}

Shape Shape::WithoutDim(int axis) const {
  Shape result = *this;
  if (has_rank_) result.dims_.erase(result.dims_.begin() + axis);
  return result;
}

Shape Shape::Slice(int begin, int end) const { return Shape(dims().subspan(begin, end - begin)); }

Shape Shape::Concat(const Shape& other) const {
  if (!has_rank_ || !other.has_rank_) return UnknownRank();
  Shape result = *this;
  result.dims_.insert(result.dims_.end(), other.dims_.begin(), other.dims_.end());
  return result;
}

absl::Status Shape::CheckConcrete() const {
  if (!IsFullyKnown()) return InvalidArgument("shape %v is not fully known", *this);
  if (rank() > kMaxRank)
    return InvalidArgument("rank %d is over the limit of %d", rank(), kMaxRank);
  // Zeros are left out so that every partial product, such as a stride, is in range too.
  int64_t product = 1;
  for (const int64_t size : dims_) product = MultiplyDims(product, std::max<int64_t>(size, 1));
  if (product == kSaturated) return InvalidArgument("shape %v has too many elements", *this);
  return absl::OkStatus();
}

std::string Shape::ToString() const {
  if (!has_rank_) return "[...]";
  const auto format = [](std::string* out, int64_t size) {
    absl::StrAppend(out, size == kUnknownDim ? "?" : absl::StrCat(size));
  };
  return absl::StrCat("[", absl::StrJoin(dims_, ",", format), "]");
}

std::optional<int64_t> Unify(int64_t a, int64_t b) {
  if (a == kUnknownDim) return b;
  if (b == kUnknownDim || a == b) return a;
  return std::nullopt;
}

bool Compatible(const Shape& a, const Shape& b) {
  if (!a.has_rank() || !b.has_rank()) return true;
  return std::ranges::equal(a.dims(), b.dims(),
                            [](int64_t x, int64_t y) { return Compatible(x, y); });
}

std::optional<Shape> Unify(const Shape& a, const Shape& b) {
  if (!Compatible(a, b)) return std::nullopt;
  if (!a.has_rank()) return b;
  Shape result = a;
  for (int axis = 0; axis < b.rank(); ++axis)
    result.set_dim(axis, std::max(a.dim(axis), b.dim(axis)));
  return result;
}

Shape CommonShape(const Shape& a, const Shape& b) {
  if (!a.has_rank() || !b.has_rank() || a.rank() != b.rank()) return Shape::UnknownRank();
  Shape result = a;
  for (int axis = 0; axis < a.rank(); ++axis) {
    if (a.dim(axis) != b.dim(axis)) result.set_dim(axis, kUnknownDim);
  }
  return result;
}

std::optional<Shape> Broadcast(const Shape& a, const Shape& b) {
  if (!a.has_rank() || !b.has_rank()) return Shape::UnknownRank();
  const Shape& shorter = a.rank() < b.rank() ? a : b;
  Shape result = a.rank() < b.rank() ? b : a;
  const int offset = result.rank() - shorter.rank();
  for (int axis = 0; axis < shorter.rank(); ++axis) {
    const int64_t x = shorter.dim(axis), y = result.dim(offset + axis);
    const std::optional<int64_t> size = x == 1 ? y : y == 1 ? x : Unify(x, y);
    if (!size.has_value()) return std::nullopt;
    result.set_dim(offset + axis, *size);
  }
  return result;
}

int64_t AddDims(int64_t a, int64_t b) {
  if (a < 0 || b < 0) return kUnknownDim;
  int64_t sum = 0;
  return __builtin_add_overflow(a, b, &sum) ? kSaturated : sum;
}

int64_t MultiplyDims(int64_t a, int64_t b) {
  if (a == 0 || b == 0) return 0;
  if (a < 0 || b < 0) return kUnknownDim;
  int64_t product = 0;
  return __builtin_mul_overflow(a, b, &product) ? kSaturated : product;
}

std::string FormatInts(std::span<const int64_t> values) {
  return absl::StrCat("[", absl::StrJoin(values, ","), "]");
}

}  // namespace runnel

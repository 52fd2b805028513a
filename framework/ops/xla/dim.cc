#include "framework/ops/xla/dim.h"

#include <algorithm>

#include "framework/base/errors.h"

namespace runnel::xla {

Edge Dim::ToEdge(Builder& builder) const {
  if (!is_static() && offset_ == 0) return symbol_;
  const Edge offset = builder.Constant(Tensor::Scalar(offset_));
  return is_static() ? offset : builder.Add("AddV2", {symbol_, offset});
}

Dim Dim::Apply(std::string_view op, const Dim& a, const Dim& b) {
  Builder& builder = a.is_static() ? *b.builder_ : *a.builder_;
  return {builder, builder.Add(op, {a.ToEdge(builder), b.ToEdge(builder)})};
}

bool Dim::HasSymbolOf(const Dim& other) const {
  if (is_static() || other.is_static()) return is_static() == other.is_static();
  return builder_->AreEqual(symbol_, other.symbol_);
}

bool operator==(const Dim& a, const Dim& b) { return a.offset_ == b.offset_ && a.HasSymbolOf(b); }

bool Equate(const Dim& a, const Dim& b) {
  if (a.is_static() && b.is_static()) return a == b;
  if (!a.is_static() && !b.is_static() && a.offset_ == b.offset_)
    a.builder_->Equate(a.symbol_, b.symbol_);
  return true;
}

Dim operator+(const Dim& a, const Dim& b) {
  if (!a.is_static() && !b.is_static()) return Dim::Apply("AddV2", a, b);
  Dim sum = a.is_static() ? b : a;
  sum.offset_ = a.offset_ + b.offset_;
  return sum;
}

Dim operator-(const Dim& a, const Dim& b) {
  if (a.HasSymbolOf(b)) return a.offset_ - b.offset_;
  return b.is_static() ? a + -b.offset_ : Dim::Apply("Sub", a, b);
}

Dim operator*(const Dim& a, const Dim& b) {
  if (a.is_static() && b.is_static()) return a.offset_ * b.offset_;
  if (a == 0 || b == 1) return a;
  if (b == 0 || a == 1) return b;
  return a.is_static() ? Dim::Apply("Mul", b, a) : Dim::Apply("Mul", a, b);
}

Dim operator/(const Dim& a, const Dim& b) {
  if (b == 1) return a;
  if (!a.is_static() || !b.is_static()) return Dim::Apply("FloorDiv", a, b);
  return a.offset_ / b.offset_ - (a.offset_ % b.offset_ < 0 ? 1 : 0);
}

Dim Max(const Dim& a, const Dim& b) {
  if (!a.HasSymbolOf(b)) return Dim::Apply("Maximum", a, b);
  return a.offset_ > b.offset_ ? a : b;
}

Dim Min(const Dim& a, const Dim& b) {
  if (!a.HasSymbolOf(b)) return Dim::Apply("Minimum", a, b);
  return a.offset_ < b.offset_ ? a : b;
}

Dims ToDims(std::span<const int64_t> numbers) { return {numbers.begin(), numbers.end()}; }

std::optional<Ints> ToInts(const Dims& dims) {
  if (!std::ranges::all_of(dims, &Dim::is_static)) return std::nullopt;
  Ints numbers;
  for (const Dim& dim : dims) numbers.push_back(dim.number());
  return numbers;
}

Shape ToShape(const Dims& dims) {
  Shape shape;
  for (const Dim& dim : dims)
    shape.Append(dim.is_static() && dim.number() >= 0 ? dim.number() : kUnknownDim);
  return shape;
}

Edge ToEdge(Builder& builder, const Dims& dims) {
  if (const std::optional<Ints> numbers = ToInts(dims)) return builder.IntVector(*numbers);
  Edges scalars;
  for (const Dim& dim : dims) scalars.push_back(dim.ToEdge(builder));
  return builder.Add("Pack", scalars);
}

Dim Product(const Dims& dims) {
  Dim constant = 1, symbolic = 1;
  for (const Dim& dim : dims) {
    Dim& part = dim.is_static() ? constant : symbolic;
    part = part * dim;
  }
  return symbolic * constant;
}

bool IsEmpty(const Dims& dims) { return std::ranges::count(dims, Dim(0)) > 0; }

Dims Pick(const Dims& dims, std::span<const int64_t> axes) {
  Dims picked;
  for (const int64_t axis : axes) picked.push_back(dims[axis]);
  return picked;
}

Ints AxisRange(int64_t begin, int64_t end) {
  Ints axes;
  for (int64_t axis = begin; axis < end; ++axis) axes.push_back(axis);
  return axes;
}

Ints OtherAxes(int64_t rank, std::span<const int64_t> axes) {
  Ints others;
  for (int64_t axis = 0; axis < rank; ++axis) {
    if (std::ranges::count(axes, axis) == 0) others.push_back(axis);
  }
  return others;
}

absl::Status CheckAxes(std::span<const int64_t> axes, int64_t rank, std::string_view role) {
  if (std::ssize(OtherAxes(rank, axes)) + std::ssize(axes) == rank) return absl::OkStatus();
  return InvalidArgument("%s %s must be distinct axes of a tensor of rank %d", role,
                         FormatInts(axes), rank);
}

}  // namespace runnel::xla

#ifndef RUNNEL_FRAMEWORK_OPS_XLA_VALUE_H_
#define RUNNEL_FRAMEWORK_OPS_XLA_VALUE_H_

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "framework/ops/xla/builder.h"
#include "framework/ops/xla/dim.h"

namespace runnel::xla {

// A tensor of known rank.
//
// XLA spells out every broadcast, while TensorFlow's elementwise ops broadcast by themselves, and
// its fusions expect a bias to be a vector. So a value is kept in a compact form, which NumPy's
// rule expands to its dimensions, until an op needs all of it.
class Value {
 public:
  Value() = default;
  Value(Builder& builder, Edge edge, Dims dims);
  // `spans` has an entry for each axis of `compact`: whether that has its full size, or else 1.
  Value(Builder& builder, Edge compact, Dims dims, std::vector<bool> spans);
  // The sizes that `shape` does not give are read from the tensor at run time.
  static Value OfShape(Builder& builder, Edge edge, const Shape& shape);

  Builder& builder() const { return *builder_; }
  DataType dtype() const { return compact_.dtype(); }
  const Dims& dims() const { return dims_; }
  const Dim& dim(int64_t axis) const { return dims_[axis]; }
  int64_t rank() const { return std::ssize(dims_); }
  Shape shape() const { return ToShape(dims_); }

  // Returns the whole tensor, with any broadcast carried out.
  Edge edge() const;
  Edge compact() const { return compact_; }
  const std::vector<bool>& spans() const { return spans_; }
  // WithDims replaces the sizes with equal ones, and WithCompact replaces the elements with others
  // of the same compact shape.
  Value WithDims(Dims dims) const;
  Value WithCompact(Edge compact) const { return {*builder_, compact, dims_, spans_}; }

  // Returns the elements of a small integer tensor, if they are tracked as sizes.
  const std::optional<Dims>& elements() const { return elements_; }
  Value WithElements(std::optional<Dims> elements) const;

  // Returns a scalar of this value's dtype.
  Value Number(double number) const;
  // Returns the real number that all elements are known to equal, if any.
  std::optional<double> Splat() const;

 private:
  Builder* builder_ = nullptr;
  Edge compact_;
  Dims dims_;
  std::vector<bool> spans_;
  std::optional<Dims> elements_;
};

using Values = std::vector<Value>;

// At most this many integers are tracked as sizes, which allows two paddings for each axis.
inline constexpr int64_t kMaxKnownElements = int64_t{2} * kMaxRank;

Value Constant(Builder& builder, const Tensor& tensor);
Value Scalar(Builder& builder, DataType dtype, double number);
// Returns an integer scalar with the low bits of `bits`.
Value Integer(Builder& builder, DataType dtype, uint64_t bits);
// Returns a size as an integer scalar.
Value ToValue(Builder& builder, DataType dtype, const Dim& dim);
// Returns the elements of a small integer tensor, in row-major order. `role` names it in messages.
absl::StatusOr<Dims> ToDims(const Value& integers, std::string_view role);
// Returns the real number that `edge` holds, if it is a constant with one element.
std::optional<double> ScalarOf(const Edge& edge);

// Axis i of `x`, whose size is 1 or that of its target, becomes axis `axes[i]` of the result. The
// axes must ascend.
Value Broadcast(const Value& x, const Dims& dims, std::span<const int64_t> axes = {});
// One of TensorFlow's elementwise ops, on scalars and on values of one shape.
Value Map(std::string_view op, const Values& operands, AttrMap attrs = {});

Edges EdgesOf(const Values& values);

// A loop, whose state keeps its shapes.
Values While(Builder& builder, const Values& state,
             absl::FunctionRef<Value(const Values&)> condition,
             absl::FunctionRef<Values(const Values&)> body);
// Runs `body(index, state)` for each int32 index in [0, count).
Values ForEachIndex(Builder& builder, const Dim& count, const Values& state,
                    absl::FunctionRef<Values(const Value&, const Values&)> body);

}  // namespace runnel::xla

#endif  // RUNNEL_FRAMEWORK_OPS_XLA_VALUE_H_

#include "framework/ops/xla/value.h"

#include <algorithm>
#include <complex>
#include <cstring>
#include <utility>

#include "framework/base/errors.h"
#include "framework/graph/graph_builder.h"
#include "framework/ops/xla/idioms.h"
#include "framework/tensor/narrow_float.h"

namespace runnel::xla {
namespace {

Dim ElementOf(Builder& b, Edge vector, int64_t index) {
  const Edge begin = b.IntVector(Ints{index}), end = b.IntVector(Ints{index + 1});
  return {b, b.Add("StridedSlice", {vector, begin, end, b.IntVector(Ints{1})},
                   {{"shrink_axis_mask", 1}})};
}

}  // namespace

Value::Value(Builder& builder, Edge edge, Dims dims)
    : builder_(&builder), compact_(edge), dims_(std::move(dims)), spans_(dims_.size(), true) {}

Value::Value(Builder& builder, Edge compact, Dims dims, std::vector<bool> spans)
    : builder_(&builder), compact_(compact), dims_(std::move(dims)), spans_(std::move(spans)) {}

Value Value::OfShape(Builder& builder, Edge edge, const Shape& shape) {
  Dims dims = ToDims(shape.dims());
  for (int axis = 0; axis < shape.rank(); ++axis) {
    if (shape.dim(axis) != kUnknownDim) continue;
    dims[axis] =
        ElementOf(builder, builder.Add("Shape", {edge}, {{"out_type", DataType::kInt64}}), axis);
  }
  return {builder, edge, std::move(dims)};
}

Edge Value::edge() const {
  const size_t missing = dims_.size() - spans_.size();
  bool repeats = false;
  for (size_t axis = 0; axis < dims_.size(); ++axis)
    repeats = repeats || (dims_[axis] != 1 && (axis < missing || !spans_[axis - missing]));
  if (repeats) return builder_->Add("BroadcastTo", {compact_, ToEdge(*builder_, dims_)});
  return InsertAxes(*builder_, compact_, AxisRange(0, static_cast<int64_t>(missing)));
}

Value Value::WithDims(Dims dims) const {
  Value same = *this;
  same.dims_ = std::move(dims);
  return same;
}

Value Value::WithElements(std::optional<Dims> elements) const {
  Value same = *this;
  const bool fits = elements.has_value() && std::ssize(*elements) <= kMaxKnownElements &&
                    std::ssize(*elements) == shape().num_elements();
  same.elements_ = fits ? std::move(elements) : std::nullopt;
  return same;
}

Value Value::Number(double number) const { return Scalar(*builder_, dtype(), number); }

std::optional<double> Value::Splat() const { return ScalarOf(compact_); }

std::optional<double> ScalarOf(const Edge& edge) {
  const Tensor* value = ConstantValue(edge);
  if (value == nullptr || value->size() != 1) return std::nullopt;
  std::optional<double> number;
  const auto read = [&]<typename T>() { number = static_cast<double>(value->scalar<T>()); };
  if (VisitType<float, double, bool>(value->dtype(), read) ||
      VisitIntegerType(value->dtype(), read))
    return number;
  if (!kFloatTypes.contains(value->dtype())) return std::nullopt;
  float wide = 0;
  WidenToFloat(value->dtype(), value->data<uint16_t>(), &wide, 1);
  return wide;
}

Value Constant(Builder& builder, const Tensor& tensor) {
  const Value value(builder, builder.Constant(tensor), ToDims(tensor.shape().dims()));
  if (!kIntegerTypes.contains(tensor.dtype()) || tensor.size() > kMaxKnownElements) return value;
  return value.WithElements(ToDims(tensor.ToInts()));
}

Value Integer(Builder& builder, DataType dtype, uint64_t bits) {
  if (!kIntegerTypes.contains(dtype)) {
    builder.Fail(InvalidArgument("an integer is needed, not %v", dtype));
    dtype = DataType::kInt64;
  }
  return Constant(builder, Tensor::Borrow(dtype, {}, &bits).Copy().value());
}

Value Scalar(Builder& builder, DataType dtype, double number) {
  if (kIntegerTypes.contains(dtype)) return Integer(builder, dtype, static_cast<int64_t>(number));
  if (dtype == DataType::kBool) return Constant(builder, Tensor::Scalar(number != 0));
  const std::complex<double> wide = number;
  const std::complex<float> single = static_cast<float>(number);
  uint16_t narrow = 0;
  const void* bytes = &single;
  if (dtype == DataType::kFloat64 || dtype == DataType::kComplex128) {
    bytes = &wide;
  } else if (dtype == DataType::kFloat16 || dtype == DataType::kBfloat16) {
    const float real = single.real();
    NarrowFromFloat(dtype, &real, &narrow, 1);
    bytes = &narrow;
  } else if (dtype != DataType::kComplex64) {
    if (dtype != DataType::kFloat32) builder.Fail(InvalidArgument("%v has no numbers", dtype));
    dtype = DataType::kFloat32;
  }
  return Constant(builder, Tensor::Borrow(dtype, {}, bytes).Copy().value());
}

Value ToValue(Builder& builder, DataType dtype, const Dim& dim) {
  if (dim.is_static()) return Integer(builder, dtype, dim.number());
  Edge edge = dim.ToEdge(builder);
  if (dtype != DataType::kInt64) edge = builder.Add("Cast", {edge}, {{"DstT", dtype}});
  return Value(builder, edge, {}).WithElements(Dims{dim});
}

absl::StatusOr<Dims> ToDims(const Value& integers, std::string_view role) {
  if (integers.elements().has_value()) return *integers.elements();
  const int64_t count = integers.shape().num_elements();
  if (!kIntegerTypes.contains(integers.dtype()) || count < 0 || count > kMaxKnownElements) {
    return InvalidArgument("%s must be a fixed, small number of integers, not %v%v", role,
                           integers.dtype(), integers.shape());
  }
  Builder& b = integers.builder();
  Edge edge = integers.edge();
  if (edge.dtype() != DataType::kInt64) edge = b.Add("Cast", {edge}, {{"DstT", DataType::kInt64}});
  if (integers.rank() == 0) return Dims{{b, edge}};
  if (integers.rank() > 1) edge = b.Add("Reshape", {edge, b.IntVector(Ints{count})});
  Dims dims;
  for (int64_t i = 0; i < count; ++i) dims.push_back(ElementOf(b, edge, i));
  return dims;
}

Value Broadcast(const Value& x, const Dims& dims, std::span<const int64_t> axes) {
  Builder& b = x.builder();
  const std::span<const int64_t> stored = axes.last(x.spans().size());
  const int64_t first = stored.empty() ? std::ssize(dims) : stored.front();
  std::vector<bool> spans(dims.size() - first, false);
  Ints inserted;
  bool may_expand = false;
  for (size_t axis = first, next = 0; axis < dims.size(); ++axis) {
    if (next == stored.size() || std::cmp_not_equal(stored[next], axis)) {
      inserted.push_back(static_cast<int64_t>(axis) - first);
      continue;
    }
    const Dim& size = x.dims()[x.rank() - stored.size() + next];
    spans[axis - first] = x.spans()[next++] && size != 1;
    may_expand = may_expand || (spans[axis - first] && size != dims[axis]);
  }
  const Edge compact = InsertAxes(b, x.compact(), inserted);
  // Only a run can tell whether such an axis repeats or must match.
  if (may_expand) return {b, b.Add("BroadcastTo", {compact, ToEdge(b, dims)}), dims};
  const Value result(b, compact, dims, std::move(spans));
  const int64_t count = result.shape().num_elements();
  if (!x.elements().has_value() || count < 0 || count > kMaxKnownElements) return result;
  return result.WithElements(x.elements()->size() == 1 ? Dims(count, x.elements()->front())
                                                       : x.elements());
}

Value Map(std::string_view op, const Values& operands, AttrMap attrs) {
  Builder& b = operands[0].builder();
  Dims dims = std::ranges::max_element(operands, {}, &Value::rank)->dims();
  std::vector<bool> spans;
  Edges inputs;
  for (const Value& x : operands) {
    bool matches = x.rank() == 0 || x.dims().size() == dims.size();
    for (int64_t axis = 0; matches && axis < x.rank(); ++axis) {
      matches = Equate(dims[axis], x.dim(axis));
      if (matches && x.dim(axis).is_static()) dims[axis] = x.dim(axis);
    }
    if (!matches)
      b.Fail(InvalidArgument("the operands' shapes %v and %v differ", ToShape(dims), x.shape()));
    if (x.spans().size() > spans.size())
      spans.insert(spans.begin(), x.spans().size() - spans.size(), false);
    std::transform(x.spans().rbegin(), x.spans().rend(), spans.rbegin(), spans.rbegin(),
                   std::logical_or());
    inputs.push_back(x.compact());
  }
  const std::optional<Edge> idiom = RecognizeIdiom(b, op, inputs);
  return {b, idiom.has_value() ? *idiom : b.Add(op, inputs, std::move(attrs)), std::move(dims),
          std::move(spans)};
}

Edges EdgesOf(const Values& values) {
  Edges edges;
  for (const Value& value : values) edges.push_back(value.edge());
  return edges;
}

Values While(Builder& builder, const Values& state,
             absl::FunctionRef<Value(const Values&)> condition,
             absl::FunctionRef<Values(const Values&)> body) {
  const auto shaped = [&](const Edges& edges) {
    Values values;
    for (size_t i = 0; i < state.size(); ++i)
      values.emplace_back(builder, edges[i], state[i].dims());
    return values;
  };
  return shaped(builder.While(
      EdgesOf(state), [&](const Edges& now) { return condition(shaped(now)).edge(); },
      [&](const Edges& now) { return EdgesOf(body(shaped(now))); }));
}

Values ForEachIndex(Builder& builder, const Dim& count, const Values& state,
                    absl::FunctionRef<Values(const Value&, const Values&)> body) {
  const Value zero = Scalar(builder, DataType::kInt32, 0);
  if (count == 1) return body(zero, state);
  const Value limit = ToValue(builder, DataType::kInt32, count);
  Values last = While(
      builder, Join(state, {zero}),
      [&](const Values& now) { return Map("Less", {now.back(), limit}); },
      [&](const Values& now) {
        return Join(body(now.back(), {now.begin(), now.end() - 1}),
                    {Map("AddV2", {now.back(), zero.Number(1)})});
      });
  last.pop_back();
  return last;
}

}  // namespace runnel::xla

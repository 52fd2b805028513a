#include "framework/ops/xla/windows.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "framework/base/errors.h"
#include "framework/ops/xla/elementwise.h"
#include "framework/ops/xla/indexing.h"
#include "framework/ops/xla/reduction.h"

namespace runnel::xla {
namespace {

bool AreAll(const Dims& dims, int64_t number) {
  return std::ranges::count(dims, Dim(number)) == std::ssize(dims);
}

bool IsIdle(const Windows& w, int64_t axis) {
  return w.sizes[axis] == 1 && w.strides[axis] == 1 && w.low[axis] == 0 && w.high[axis] == 0;
}

// JAX spells a cumulative sum as a window as long as the axis, with padding on one side.
std::optional<Value> AsScan(const Value& x, const Value& initial, const Windows& w,
                            Combiner combiner) {
  const bool adds = combiner == Combiner::kAdd && initial.Splat() == 0,
             multiplies = combiner == Combiner::kMultiply && initial.Splat() == 1;
  Ints active;
  for (int64_t axis = 0; axis < x.rank(); ++axis) {
    if (!IsIdle(w, axis)) active.push_back(axis);
  }
  if ((!adds && !multiplies) || active.size() != 1 || x.dtype() == DataType::kBool)
    return std::nullopt;
  const int64_t axis = active[0];
  const bool reverses = w.low[axis] == 0;
  if (w.sizes[axis] != x.dim(axis) || w.strides[axis] != 1 ||
      (reverses ? w.high[axis] : w.low[axis]) != x.dim(axis) - 1 ||
      (!reverses && w.high[axis] != 0))
    return std::nullopt;
  Builder& b = x.builder();
  return AvoidingUint64({x}, /*compares=*/false, [&](const Values& operand) {
    const Edges inputs = {operand[0].edge(), b.Constant(Tensor::Scalar(axis))};
    return Value(b, b.Add(adds ? "Cumsum" : "Cumprod", inputs, {{"reverse", reverses}}), x.dims());
  });
}

// Returns where MaxPool finds only -inf, it gives the lowest finite number. These ops never give
// -inf.
bool IsBoundedBelow(const Value& x) {
  const Node& node = *x.compact().node;
  return node.Is("Relu") || node.Is("Relu6") || node.Is("Sigmoid") || node.Is("Tanh") ||
         node.Is("Abs") || node.Is("Exp");
}

// Pooling over the rows and columns of images whose channels come last.
std::optional<Value> AsPool(const Value& x, const Value& initial, const Windows& w,
                            Combiner combiner, const Dims& counts) {
  if (x.rank() != 4 || !kFloatTypes.contains(x.dtype()) || !IsIdle(w, 0) || !IsIdle(w, 3))
    return std::nullopt;
  const std::optional<Ints> sizes = ToInts(w.sizes), strides = ToInts(w.strides);
  std::vector<int64_t> paddings;
  for (int64_t axis = 0; sizes.has_value() && axis < 4; ++axis) {
    for (const Dim& edge : {w.low[axis], w.high[axis]}) {
      if (!edge.IsStaticBelow((*sizes)[axis]) || edge.number() < 0) return std::nullopt;
      paddings.push_back(edge.number());
    }
  }
  if (!sizes.has_value() || !strides.has_value() || !ToInts(Pick(counts, Ints{1, 2, 3})))
    return std::nullopt;
  const bool is_padded = !AreAll(ToDims(paddings), 0);
  AttrMap attrs = {{"strides", std::vector(strides->begin(), strides->end())},
                   {"padding", is_padded ? "EXPLICIT" : "VALID"}};
  if (is_padded) attrs.Set("explicit_paddings", paddings);
  Builder& b = x.builder();
  if (combiner == Combiner::kMax && IsBoundedBelow(x)) {
    attrs.Set("ksize", std::vector(sizes->begin(), sizes->end()));
    return Value(b, b.Add("MaxPool", {x.edge()}, attrs), counts);
  }
  if (combiner != Combiner::kAdd || initial.Splat() != 0) return std::nullopt;
  const Edge ones =
      b.Add("Fill", {ToEdge(b, {w.sizes[1], w.sizes[2], x.dim(3), 1}), x.Number(1).edge()});
  return Value(b, b.Add("DepthwiseConv2dNative", {x.edge(), ones}, attrs), counts);
}

// Pads the inputs, and folds one axis at a time. Starting with the last keeps the row-major order.
absl::StatusOr<Values> FoldAllAxes(const Values& inputs, const Values& fillers, const Windows& w,
                                   const Dims& counts, const Body& body) {
  Values values;
  for (size_t i = 0; i < inputs.size(); ++i) {
    ASSIGN_OR_RETURN(values.emplace_back(),
                     Pad(inputs[i].WithDims(inputs[0].dims()), fillers[i], w.ToPadding()));
  }
  for (int64_t axis = inputs[0].rank() - 1; axis >= 0; --axis) {
    values = FoldWindows(
        values, {axis, counts[axis], w.sizes[axis], w.strides[axis], w.dilations[axis]}, body);
  }
  return values;
}

}  // namespace

absl::Status Windows::Check(int64_t rank) const {
  for (const Dims* list : {&sizes, &strides, &base_dilations, &dilations, &low, &high}) {
    if (std::ssize(*list) != rank)
      return InvalidArgument("the window's lists must have %d entries each", rank);
    const int64_t least = list == &low || list == &high ? INT32_MIN : 1;
    for (const Dim& entry : *list) {
      if (entry.is_static() && (entry.number() < least || entry.number() > INT32_MAX))
        return InvalidArgument("a window cannot have a size, stride or padding of %d",
                               entry.number());
    }
  }
  return absl::OkStatus();
}

Dims Windows::Counts(const Dims& dims) const {
  Dims counts;
  for (size_t i = 0; i < dims.size(); ++i) {
    const Dim spread =
        base_dilations[i] == 1 ? dims[i] : Max((dims[i] - 1) * base_dilations[i] + 1, 0);
    const Dim surplus = low[i] + high[i] - (sizes[i] - 1) * dilations[i];
    const bool is_same = surplus == 0 && strides[i] == 1;
    counts.push_back(is_same ? spread : Max((spread + surplus + strides[i] - 1) / strides[i], 0));
  }
  return counts;
}

Padding Windows::ToPadding() const {
  Padding padding = {low, high, {}};
  for (const Dim& dilation : base_dilations) padding.interior.push_back(dilation - 1);
  return padding;
}

void Windows::SetPadding(const Dims& pairs) {
  low.clear();
  high.clear();
  for (size_t i = 0; i < pairs.size(); ++i) (i % 2 == 0 ? low : high).push_back(pairs[i]);
}

absl::StatusOr<Values> ReduceWindow(const Values& inputs, const Values& initial,
                                    const Windows& windows, const Body& body) {
  RETURN_IF_ERROR(CheckReduction(inputs, initial));
  RETURN_IF_ERROR(windows.Check(inputs[0].rank()));
  const Dims counts = windows.Counts(inputs[0].dims());
  if (IsEmpty(counts)) {
    Values empty;
    for (const Value& value : initial) empty.push_back(Broadcast(value, counts));
    return empty;
  }
  const Combiner combiner = Classify(body, inputs);
  if (AreAll(windows.base_dilations, 1) && AreAll(windows.dilations, 1)) {
    std::optional<Value> tuned = AsScan(inputs[0], initial[0], windows, combiner);
    if (!tuned.has_value()) tuned = AsPool(inputs[0], initial[0], windows, combiner, counts);
    if (tuned.has_value()) return CombineWithInitial(body, combiner, initial, {*tuned});
  }
  ASSIGN_OR_RETURN(const Values folded, FoldAllAxes(inputs, initial, windows, counts, body));
  return CombineWithInitial(body, combiner, initial, folded);
}

absl::StatusOr<Value> SelectAndScatter(const Value& x, const Value& source, const Value& initial,
                                       const Windows& windows, const Body& select,
                                       const Body& scatter) {
  Builder& b = x.builder();
  RETURN_IF_ERROR(CheckReduction({source}, {initial}));
  RETURN_IF_ERROR(windows.Check(x.rank()));
  const Dims counts = windows.Counts(x.dims());
  if (!Compatible(ToShape(counts), source.shape()))
    return InvalidArgument("the source must be %v, not %v", ToShape(counts), source.shape());
  const Dim size = Product(x.dims());
  if (IsEmpty(counts)) return Broadcast(initial, x.dims());

  // Each element goes with its position. Padding has -1, which is never selected and never written.
  const Value positions = Reshape(Iota(b, DataType::kInt64, {size}, 0), x.dims());
  const Value zero = positions.Number(0);
  const Body choose = {[&](const Values& pairs) {
    const Value keeps =
        (pairs[3] < zero) | ((pairs[1] >= zero) & select.Test({pairs[0], pairs[2]}));
    return Values{Select(keeps, pairs[0], pairs[2]), Select(keeps, pairs[1], pairs[3])};
  }};
  ASSIGN_OR_RETURN(const Values chosen, FoldAllAxes({x, positions}, {x.Number(0), zero.Number(-1)},
                                                    windows, counts, choose));
  const IndexingAxes axes = {.collapsed = {0}, .indexed = {0}, .index_vector = x.rank()};
  ASSIGN_OR_RETURN(const Values flat,
                   Scatter({Broadcast(initial, {size})}, chosen[1], {source}, axes, scatter));
  return Reshape(flat[0], x.dims());
}

}  // namespace runnel::xla

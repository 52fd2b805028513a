#include "framework/ops/xla/rearrange.h"

#include <algorithm>
#include <limits>
#include <optional>

#include "framework/base/errors.h"
#include "framework/ops/xla/elementwise.h"

namespace runnel::xla {
namespace {

// Returns where each of `from` lies among `to`, if `to` only has more axes of size 1.
std::optional<Ints> PlacesAmongOnes(const Dims& from, const Dims& to) {
  Ints places;
  for (int64_t axis = 0; axis < std::ssize(to); ++axis) {
    if (places.size() < from.size() && from[places.size()] == to[axis]) {
      places.push_back(axis);
    } else if (to[axis] != 1) {
      return std::nullopt;
    }
  }
  return places.size() == from.size() ? std::optional(places) : std::nullopt;
}

// Returns a value whose elements are all the same, in another shape.
Value Refill(const Value& x, const Dims& dims) { return {x.builder(), x.compact(), dims, {}}; }

Value SliceTo(const Value& x, const Dims& starts, const Dims& sizes, const Dims& strides) {
  Builder& b = x.builder();
  const bool is_dense = std::ranges::count(strides, Dim(1)) == x.rank();
  if (is_dense && sizes == x.dims()) return x;
  if (x.spans().empty()) return Refill(x, sizes);
  if (IsEmpty(sizes)) return Broadcast(x.Number(0), sizes);
  // A whole axis is given by a constant, so that the slice does not depend on a batch's size.
  Dims ends = sizes;
  for (int64_t axis = 0; axis < x.rank(); ++axis) {
    if (sizes[axis] == x.dim(axis) && strides[axis] == 1) {
      ends[axis] = is_dense ? -1 : std::numeric_limits<int64_t>::max();
    } else if (!is_dense) {
      ends[axis] = Max(starts[axis] + (sizes[axis] - 1) * strides[axis] + 1, 0);
    }
  }
  Edges inputs = {x.edge(), ToEdge(b, starts), ToEdge(b, ends)};
  if (!is_dense) inputs.push_back(ToEdge(b, strides));
  return {b, b.Add(is_dense ? "Slice" : "StridedSlice", inputs), sizes};
}

Value PadEdges(const Value& x, const Value& filler, const Dims& low, const Dims& high) {
  Builder& b = x.builder();
  Dims pairs, dims;
  for (int64_t axis = 0; axis < x.rank(); ++axis) {
    pairs.insert(pairs.end(), {low[axis], high[axis]});
    dims.push_back(x.dim(axis) + low[axis] + high[axis]);
  }
  if (std::ranges::count(pairs, Dim(0)) == std::ssize(pairs)) return x;
  const Edge paddings = b.Add("Reshape", {ToEdge(b, pairs), b.IntVector(Ints{x.rank(), 2})});
  // Passes fold a Pad into the convolution after it.
  const bool is_zero = filler.Splat() == 0 && !std::signbit(filler.Splat().value_or(0));
  return {b,
          is_zero ? b.Add("Pad", {x.edge(), paddings})
                  : b.Add("PadV2", {x.edge(), paddings, filler.edge()}),
          dims};
}

Value PadInterior(const Value& x, const Value& filler, int64_t axis, const Dim& gap) {
  Dims split = x.dims(), joined = x.dims(), after(x.rank() + 1, 0);
  split.insert(split.begin() + axis + 1, 1);
  after[axis + 1] = gap;
  joined[axis] = x.dim(axis) * (gap + 1);
  const Value padded = PadEdges(Reshape(x, split), filler, Dims(x.rank() + 1, 0), after);
  return SliceAxis(Reshape(padded, joined), axis, 0, Max(joined[axis] - gap, 0));
}

absl::StatusOr<Edge> StartVector(const Value& x, const Values& starts, const Dims& sizes) {
  if (std::ssize(starts) != x.rank() || std::ssize(sizes) != x.rank())
    return InvalidArgument("a window of %v needs a start and a size for each axis", x.shape());
  Edges scalars;
  for (int64_t axis = 0; axis < x.rank(); ++axis) {
    if (starts[axis].rank() != 0 || !kIntegerTypes.contains(starts[axis].dtype()))
      return InvalidArgument("a start index must be an integer scalar");
    if (sizes[axis].IsStaticBelow(0) || (x.dim(axis) - sizes[axis]).IsStaticBelow(0))
      return InvalidArgument("the window %v does not fit in %v", ToShape(sizes), x.shape());
    scalars.push_back(Convert(AsIndex(starts[axis]), DataType::kInt64).edge());
  }
  return scalars.empty() ? x.builder().IntVector({}) : x.builder().Add("Pack", scalars);
}

}  // namespace

Value Reshape(const Value& x, const Dims& dims) {
  if (const std::optional<Ints> places = PlacesAmongOnes(x.dims(), dims))
    return Broadcast(x, dims, *places);
  if (x.spans().empty()) return Refill(x, dims).WithElements(x.elements());
  // A constant target spares each run the arithmetic.
  Dims target = dims;
  if (std::ranges::count(dims, false, &Dim::is_static) == 1 && !IsEmpty(dims))
    *std::ranges::find(target, false, &Dim::is_static) = -1;
  Builder& b = x.builder();
  return Value(b, b.Add("Reshape", {x.edge(), ToEdge(b, target)}), dims).WithElements(x.elements());
}

Value Transpose(const Value& x, std::span<const int64_t> order) {
  const Dims dims = Pick(x.dims(), order);
  if (std::ranges::is_sorted(order)) return x;
  if (x.spans().empty()) return Refill(x, dims);
  return {x.builder(), x.builder().Add("Transpose", {x.edge(), x.builder().IntVector(order)}),
          dims};
}

Value Reverse(const Value& x, std::span<const int64_t> axes) {
  if (axes.empty()) return x;
  Builder& b = x.builder();
  return {b, b.Add("ReverseV2", {x.edge(), b.IntVector(axes)}), x.dims()};
}

Value Iota(Builder& builder, DataType dtype, const Dims& dims, int64_t axis) {
  const DataType counter = ElementSize(dtype) < 8 ? DataType::kInt32 : DataType::kInt64;
  const Value count = ToValue(builder, counter, dims[axis]);
  const Edge range = builder.Add("Range", EdgesOf({count.Number(0), count, count.Number(1)}));
  return Broadcast(Convert({builder, range, {dims[axis]}}, dtype), dims, Ints{axis});
}

Value SliceAxis(const Value& x, int64_t axis, const Dim& start, const Dim& size,
                const Dim& stride) {
  Dims starts(x.rank(), 0), sizes = x.dims(), strides(x.rank(), 1);
  starts[axis] = start;
  sizes[axis] = size;
  strides[axis] = stride;
  return SliceTo(x, starts, sizes, strides);
}

Value Stack(const Values& parts) {
  Builder& b = parts[0].builder();
  const Dims dims = Join(parts[0].dims(), {std::ssize(parts)});
  if (parts.size() == 1) return Reshape(parts[0], dims);
  return {b, b.Add("Pack", EdgesOf(parts), {{"axis", parts[0].rank()}}), dims};
}

absl::StatusOr<Value> BroadcastInDim(const Value& x, const Dims& dims, const Ints& axes) {
  RETURN_IF_ERROR(CheckAxes(axes, std::ssize(dims), "broadcast_dimensions"));
  bool fits = std::ssize(axes) == x.rank();
  for (int64_t i = 0; fits && i < x.rank(); ++i) {
    const Dim& target = dims[axes[i]];
    fits = x.dim(i) == 1 || x.dim(i) == target || !x.dim(i).is_static() || !target.is_static();
  }
  if (!fits) {
    return InvalidArgument("cannot broadcast %v to axes %s of %v", x.shape(), FormatInts(axes),
                           ToShape(dims));
  }
  Ints order = AxisRange(0, x.rank()), sorted = axes;
  std::ranges::sort(order, {}, [&](int64_t axis) { return axes[axis]; });
  std::ranges::sort(sorted);
  return Broadcast(Transpose(x, order), dims, sorted);
}

absl::StatusOr<Value> Slice(const Value& x, const Dims& starts, const Dims& limits,
                            const Dims& strides) {
  const size_t rank = x.dims().size();
  if (starts.size() != rank || limits.size() != rank || strides.size() != rank)
    return InvalidArgument("a slice of %v needs bounds and a stride for each axis", x.shape());
  Dims sizes;
  for (size_t axis = 0; axis < rank; ++axis) {
    const Dim length = limits[axis] - starts[axis];
    if (starts[axis].IsStaticBelow(0) || length.IsStaticBelow(0) ||
        (x.dims()[axis] - limits[axis]).IsStaticBelow(0) || strides[axis].IsStaticBelow(1))
      return InvalidArgument("the slice does not lie within axis %d of %v", axis, x.shape());
    sizes.push_back((length + strides[axis] - 1) / strides[axis]);
  }
  const Value slice = SliceTo(x, starts, sizes, strides);
  const bool is_known = x.elements().has_value() && rank == 1 && strides[0] == 1 &&
                        ToInts({starts[0], limits[0], x.dim(0)}).has_value() &&
                        starts[0].number() <= limits[0].number();
  if (!is_known) return slice;
  const auto first = x.elements()->begin();
  return slice.WithElements(Dims(first + starts[0].number(), first + limits[0].number()));
}

absl::StatusOr<Value> Truncate(const Value& x, int64_t axis, const Dims& size) {
  RETURN_IF_ERROR(CheckAxes(Ints{axis}, x.rank(), "the dimension"));
  if (size.size() != 1) return InvalidArgument("the size must be a scalar");
  Dims limits = x.dims();
  limits[axis] = size[0];
  return Slice(x, Dims(x.rank(), 0), limits, Dims(x.rank(), 1));
}

absl::StatusOr<Value> Concatenate(const Values& parts, int64_t axis) {
  Builder& b = parts[0].builder();
  RETURN_IF_ERROR(CheckAxes(Ints{axis}, parts[0].rank(), "the dimension"));
  if (parts.size() == 1) return parts[0];
  Dims dims = parts[0].dims(), elements;
  dims[axis] = 0;
  for (const Value& part : parts) {
    bool fits = part.rank() == parts[0].rank() && part.dtype() == parts[0].dtype();
    for (int64_t i = 0; fits && i < part.rank(); ++i)
      fits = i == axis || Equate(dims[i], part.dim(i));
    if (!fits) {
      return InvalidArgument("cannot join %v%v and %v%v along axis %d", parts[0].dtype(),
                             parts[0].shape(), part.dtype(), part.shape(), axis);
    }
    dims[axis] = dims[axis] + part.dim(axis);
    if (axis == 0) elements = Join(std::move(elements), part.elements().value_or(Dims()));
  }
  const Edge joined = b.Add("ConcatV2", Join(EdgesOf(parts), {b.Constant(Tensor::Scalar(axis))}));
  // WithElements drops the list if the elements of any part are unknown.
  return Value(b, joined, dims).WithElements(elements);
}

absl::StatusOr<Value> Pad(const Value& x, const Value& filler, const Padding& padding) {
  const size_t rank = x.dims().size();
  if (padding.low.size() != rank || padding.high.size() != rank || padding.interior.size() != rank)
    return InvalidArgument("the padding needs an entry for each axis of %v", x.shape());
  if (filler.rank() != 0 || filler.dtype() != x.dtype())
    return InvalidArgument("the padding value must be a scalar of %v", x.dtype());
  Value spread = x;
  Dims low, high, starts, sizes;
  for (int64_t axis = 0; axis < x.rank(); ++axis) {
    if (padding.interior[axis].IsStaticBelow(0))
      return InvalidArgument("interior padding must not be negative");
    if (padding.interior[axis] != 0 && x.dim(axis) != 1)
      spread = PadInterior(spread, filler, axis, padding.interior[axis]);
    low.push_back(Max(padding.low[axis], 0));
    high.push_back(Max(padding.high[axis], 0));
    starts.push_back(low.back() - padding.low[axis]);
    sizes.push_back(spread.dim(axis) + padding.low[axis] + padding.high[axis]);
    if (sizes.back().IsStaticBelow(0))
      return InvalidArgument("the padding removes more than axis %d of %v has", axis, x.shape());
  }
  const Value padded = PadEdges(spread, filler, low, high);
  return SliceTo(padded, starts, sizes, Dims(rank, 1));
}

absl::StatusOr<Value> DynamicSlice(const Value& x, const Values& starts, const Dims& sizes) {
  Builder& b = x.builder();
  ASSIGN_OR_RETURN(const Edge start, StartVector(x, starts, sizes));
  if (sizes == x.dims()) return x;
  return Value(b, b.Add("XlaDynamicSlice", {x.edge(), start, ToEdge(b, sizes)}), sizes);
}

absl::StatusOr<Value> DynamicUpdateSlice(const Value& x, const Value& update,
                                         const Values& starts) {
  Builder& b = x.builder();
  ASSIGN_OR_RETURN(const Edge start, StartVector(x, starts, update.dims()));
  return Value(b, b.Add("XlaDynamicUpdateSlice", {x.edge(), update.edge(), start}), x.dims());
}

Value AsIndex(const Value& indices) {
  if (kIndexTypes.contains(indices.dtype())) return indices;
  if (ElementSize(indices.dtype()) < 4) return Convert(indices, DataType::kInt32);
  const Value wide = Convert(indices, DataType::kInt64);
  if (indices.dtype() != DataType::kUint64) return wide;
  const Value most = Integer(wide.builder(), wide.dtype(), std::numeric_limits<int64_t>::max());
  return Select(wide < wide.Number(0), most, wide);
}

}  // namespace runnel::xla

#include <algorithm>
#include <optional>
#include <vector>

#include "framework/base/errors.h"
#include "framework/ops/xla/contraction.h"
#include "framework/ops/xla/elementwise.h"
#include "framework/ops/xla/rearrange.h"

namespace runnel::xla {
namespace {

// The functions here take an input as [batch, spatial..., feature], and a kernel as
// [spatial..., input feature, output feature].

Dims SpatialDims(const Value& x) { return Pick(x.dims(), AxisRange(1, x.rank() - 1)); }

Dims OutputDims(const Value& x, const Value& kernel, const Windows& windows) {
  return Join(Join({x.dim(0)}, windows.Counts(SpatialDims(x))), {kernel.dims().back()});
}

// Returns an attribute with 1 for the batch and the features, around static entries for the spatial
// axes.
std::vector<int64_t> WithOuterAxes(const Dims& spatial) {
  std::vector<int64_t> all = {1};
  for (const Dim& entry : spatial) all.push_back(entry.number());
  all.push_back(1);
  return all;
}

// Sets Conv2D's attributes for a padding. Returns false if they cannot express it.
bool SetExplicitPadding(const Dims& low, const Dims& high, AttrMap& attrs) {
  const std::optional<Ints> sizes = ToInts({0, 0, low[0], high[0], low[1], high[1], 0, 0});
  if (!sizes.has_value() || std::ranges::min(*sizes) < 0) return false;
  const bool is_padded = std::ranges::max(*sizes) > 0;
  attrs.Set("padding", is_padded ? "EXPLICIT" : "VALID");
  if (is_padded) attrs.Set("explicit_paddings", std::vector(sizes->begin(), sizes->end()));
  return true;
}

// A dilated input is how XLA spells a transposed convolution, whose kernel skips the zeros.
std::optional<Value> AsTransposed(const Value& x, const Value& kernel, const Windows& w) {
  const Dims ones = {1, 1}, dims = OutputDims(x, kernel, w);
  if (w.base_dilations == ones || w.strides != ones || w.dilations != ones ||
      x.dim(3) != kernel.dim(2) || !kFloatTypes.contains(x.dtype()))
    return std::nullopt;
  const auto complement = [&](const Dims& edges) {
    return Dims{w.sizes[0] - 1 - edges[0], w.sizes[1] - 1 - edges[1]};
  };
  AttrMap attrs = {{"strides", WithOuterAxes(w.base_dilations)}};
  if (!SetExplicitPadding(complement(w.low), complement(w.high), attrs)) return std::nullopt;
  Builder& b = x.builder();
  const Edge sizes = b.Add("Cast", {ToEdge(b, dims)}, {{"DstT", DataType::kInt32}});
  const Value filter = Transpose(Reverse(kernel, Ints{0, 1}), Ints{0, 1, 3, 2});
  return Value(b, b.Add("Conv2DBackpropInput", {sizes, filter.edge(), x.edge()}, attrs), dims);
}

// Spells out the dilation and the padding of `x`, and takes them off `w`.
absl::StatusOr<Value> ApplyPadding(const Value& x, Windows& w) {
  Padding padding = w.ToPadding();
  for (Dims* list : {&padding.low, &padding.high, &padding.interior})
    *list = Join(Join({0}, *list), {0});
  w.low = w.high = Dims(w.low.size(), 0);
  w.base_dilations.assign(w.low.size(), 1);
  return Pad(x, x.Number(0), padding);
}

absl::StatusOr<Value> ConvolvePlanes(Value x, const Value& kernel, Windows w) {
  if (const std::optional<Value> transposed = AsTransposed(x, kernel, w)) return *transposed;
  const Dims dims = OutputDims(x, kernel, w);
  AttrMap attrs = {{"strides", WithOuterAxes(w.strides)},
                   {"dilations", WithOuterAxes(w.dilations)},
                   {"padding", "VALID"}};
  if (w.base_dilations != Dims{1, 1} || !SetExplicitPadding(w.low, w.high, attrs)) {
    ASSIGN_OR_RETURN(x, ApplyPadding(x, w));
  }
  Builder& b = x.builder();
  const Dim& features = x.dim(3);
  if (kernel.dim(2) != 1 || !features.is_static() || features.number() <= 1)
    return Value(b, b.Add("Conv2D", {x.edge(), kernel.edge()}, attrs), dims);
  const Value filter = Reshape(kernel, {w.sizes[0], w.sizes[1], features, dims[3] / features});
  return Value(b, b.Add("DepthwiseConv2dNative", {x.edge(), filter.edge()}, attrs), dims);
}

absl::StatusOr<Value> ConvolveInOrder(const Value& input, const Value& kernel, Windows w);

// Sums, over the taps of the first spatial axis, convolutions in which that axis joins the batch.
absl::StatusOr<Value> PeelFirstAxis(const Value& x, const Value& kernel, Windows w) {
  const Dims dims = OutputDims(x, kernel, w);
  const Dim taps = w.sizes[0], stride = w.strides[0], dilation = w.dilations[0];
  for (Dims* list : {&w.sizes, &w.strides, &w.base_dilations, &w.dilations, &w.low, &w.high})
    list->erase(list->begin());
  Builder& b = x.builder();
  const Value first =
      Iota(b, DataType::kInt32, {dims[1]}, 0) * ToValue(b, DataType::kInt32, stride);
  const Values sum = ForEachIndex(
      b, taps, {Broadcast(x.Number(0), dims)}, [&](const Value& tap, const Values& now) {
        const Value places = first + tap * ToValue(b, DataType::kInt32, dilation);
        Dims picked = x.dims();
        picked[1] = dims[1];
        const Value rows(b, b.Add("GatherV2", EdgesOf({x, places, tap.Number(1)})), picked);
        const Value filter(b, b.Add("GatherV2", EdgesOf({kernel, tap, tap.Number(0)})),
                           Pick(kernel.dims(), AxisRange(1, kernel.rank())));
        const Dims batched = Join({dims[0] * dims[1]}, Pick(picked, AxisRange(2, x.rank())));
        const absl::StatusOr<Value> term = ConvolveInOrder(Reshape(rows, batched), filter, w);
        b.Fail(term.status());
        return term.ok() ? Values{now[0] + Reshape(*term, dims)} : now;
      });
  return sum[0];
}

absl::StatusOr<Value> ConvolveInOrder(const Value& input, const Value& kernel, Windows w) {
  Builder& b = input.builder();
  const Dims dims = OutputDims(input, kernel, w);
  if (IsEmpty(dims) || IsEmpty(input.dims())) return Broadcast(input.Number(0), dims);
  if (kComplexTypes.contains(input.dtype())) {
    ASSIGN_OR_RETURN(const Value rr, ConvolveInOrder(Real(input), Real(kernel), w));
    ASSIGN_OR_RETURN(const Value ii, ConvolveInOrder(Imaginary(input), Imaginary(kernel), w));
    ASSIGN_OR_RETURN(const Value ri, ConvolveInOrder(Real(input), Imaginary(kernel), w));
    ASSIGN_OR_RETURN(const Value ir, ConvolveInOrder(Imaginary(input), Real(kernel), w));
    return Complex(rr - ii, ri + ir);
  }
  if (w.sizes.size() == 2) return ConvolvePlanes(input, kernel, w);
  if (w.sizes.size() < 2) {
    for (Dims* list : {&w.sizes, &w.strides, &w.base_dilations, &w.dilations, &w.low, &w.high})
      list->insert(list->begin(), list == &w.low || list == &w.high ? 0 : 1);
    Dims taller = input.dims();
    taller.insert(taller.begin() + 1, 1);
    ASSIGN_OR_RETURN(const Value y, ConvolveInOrder(Reshape(input, taller),
                                                    Reshape(kernel, Join({1}, kernel.dims())), w));
    return Reshape(y, dims);
  }
  ASSIGN_OR_RETURN(const Value x, ApplyPadding(input, w));
  if (w.sizes.size() > 3 || !kFloatTypes.contains(x.dtype())) return PeelFirstAxis(x, kernel, w);
  const AttrMap attrs = {{"strides", WithOuterAxes(w.strides)},
                         {"dilations", WithOuterAxes(w.dilations)},
                         {"padding", "VALID"}};
  return Value(b, b.Add("Conv3D", {x.edge(), kernel.edge()}, attrs), dims);
}

// Moves the groups of the batch to the features, where they are ordinary groups.
Value MoveBatchGroups(const Value& x, int64_t groups) {
  const Dim batch = x.dim(0) / groups;
  const Value split = Reshape(x, Join({groups, batch}, Pick(x.dims(), AxisRange(1, x.rank()))));
  return Reshape(Transpose(split, Join(AxisRange(1, x.rank()), {0, x.rank()})),
                 Join(Join({batch}, SpatialDims(x)), {x.dims().back() * groups}));
}

bool Divides(int64_t groups, const Dim& size) {
  return groups > 0 && (!size.is_static() || size.number() % groups == 0);
}

}  // namespace

absl::StatusOr<Value> Convolve(const Value& input, const Value& kernel, ConvolutionSpec spec,
                               DataType result_type) {
  // Each axis past the third costs a loop.
  constexpr int64_t kMaxSpatialRank = 8;
  const int64_t rank = input.rank(), spatial_rank = rank - 2;
  if (spatial_rank > kMaxSpatialRank)
    return Unimplemented("a convolution may have %d spatial axes at most", kMaxSpatialRank);
  for (const Ints* axes : {&spec.input_axes, &spec.kernel_axes, &spec.output_axes}) {
    RETURN_IF_ERROR(CheckAxes(*axes, rank, "the dimension numbers"));
    if (rank < 2 || kernel.rank() != rank || std::ssize(*axes) != rank) {
      return InvalidArgument("the dimension numbers do not suit an input %v and a kernel %v",
                             input.shape(), kernel.shape());
    }
  }
  RETURN_IF_ERROR(CheckAxes(spec.reversed, spatial_rank, "the reversed dimensions"));
  const DataType dtype = ContractionType({input, kernel}, result_type);
  Value x = Transpose(Convert(input, dtype), spec.input_axes);
  const Value filter = Reverse(Transpose(Convert(kernel, dtype), spec.kernel_axes), spec.reversed);
  Windows& w = spec.windows;
  w.sizes = Pick(filter.dims(), AxisRange(0, spatial_rank));
  RETURN_IF_ERROR(w.Check(spatial_rank));
  if (!ToInts(Join(Join(w.strides, w.dilations), w.base_dilations)).has_value())
    return InvalidArgument("a convolution's strides and dilations must be constants");
  if (!Divides(spec.batch_groups, x.dim(0)) || !Divides(spec.batch_groups, filter.dims().back()) ||
      !Divides(spec.feature_groups, filter.dims().back()) ||
      !Equate(x.dims().back(), filter.dim(spatial_rank) * spec.feature_groups)) {
    return InvalidArgument("%d groups of features and %d of the batch do not suit %v and kernel %v",
                           spec.feature_groups, spec.batch_groups, input.shape(), kernel.shape());
  }
  if (spec.batch_groups > 1) x = MoveBatchGroups(x, spec.batch_groups);
  ASSIGN_OR_RETURN(const Value y, ConvolveInOrder(x, filter, w));
  Dims dims(rank);
  for (int64_t i = 0; i < rank; ++i) dims[spec.output_axes[i]] = y.dim(i);
  return BroadcastInDim(Convert(y, result_type), dims, spec.output_axes);
}

}  // namespace runnel::xla

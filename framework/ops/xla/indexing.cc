#include "framework/ops/xla/indexing.h"

#include <algorithm>
#include <optional>

#include "framework/base/errors.h"
#include "framework/ops/xla/elementwise.h"
#include "framework/ops/xla/rearrange.h"

namespace runnel::xla {
namespace {

// The windows of an operand that a tensor of indices names.
//
// The axes up to the last one that a window covers only in part get a coordinate for each element,
// and the rest move as whole rows. So the cost follows the slices, and not the operand.
class Addresses {
 public:
  // Fails unless `axes` suit the ranks. The sizes of a window come later.
  static absl::StatusOr<Addresses> Make(const Value& operand, const Value& indices,
                                        const IndexingAxes& axes) {
    if (!kIntegerTypes.contains(indices.dtype()))
      return InvalidArgument("the indices must be integers, not %v", indices.dtype());
    const Value vectors =
        axes.index_vector == indices.rank() ? Reshape(indices, Join(indices.dims(), {1})) : indices;
    const Ints dropped = Join(axes.collapsed, axes.operand_batching);
    RETURN_IF_ERROR(CheckAxes(dropped, operand.rank(), "the collapsed and batching dimensions"));
    RETURN_IF_ERROR(CheckAxes(Join(axes.indexed, axes.operand_batching), operand.rank(),
                              "the indexed and batching dimensions"));
    RETURN_IF_ERROR(CheckAxes(Join(axes.indices_batching, {axes.index_vector}), vectors.rank(),
                              "the indices' batching and vector dimensions"));
    RETURN_IF_ERROR(CheckAxes(axes.window, vectors.rank() - 1 + std::ssize(axes.window),
                              "the window's dimensions"));
    if (std::ssize(axes.window) + std::ssize(dropped) != operand.rank() ||
        !std::ranges::is_sorted(axes.window) ||
        axes.operand_batching.size() != axes.indices_batching.size() ||
        !Equate(vectors.dim(axes.index_vector), std::ssize(axes.indexed))) {
      return InvalidArgument("the dimension numbers do not suit an operand %v and indices %v",
                             operand.shape(), indices.shape());
    }
    return Addresses(operand, AsIndex(vectors), axes);
  }

  // Returns the operand's axes that a window keeps, and the slices' axes that are not a window's.
  Ints kept_axes() const {
    return OtherAxes(std::ssize(dims_), Join(axes_.collapsed, axes_.operand_batching));
  }
  Ints batch_axes() const { return OtherAxes(slices_rank(), axes_.window); }
  int64_t slices_rank() const { return std::ssize(batch_) + std::ssize(axes_.window); }
  const Dims& batch() const { return batch_; }

  // `sizes` has an entry for each of `kept_axes`.
  absl::Status SetWindow(const Dims& sizes) {
    const Ints kept = kept_axes();
    sizes_.assign(dims_.size(), 1);
    for (size_t i = 0; i < kept.size(); ++i) {
      sizes_[kept[i]] = sizes[i];
      if (sizes[i].IsStaticBelow(0) || (dims_[kept[i]] - sizes[i]).IsStaticBelow(0))
        return InvalidArgument("a window %v does not fit in %v", ToShape(sizes), ToShape(dims_));
    }
    return absl::OkStatus();
  }

  // Returns the axes that a window covers only in part.
  Ints PartialAxes() const {
    Ints partial;
    for (int64_t axis = 0; axis < std::ssize(dims_); ++axis) {
      if (sizes_[axis] != dims_[axis]) partial.push_back(axis);
    }
    return partial;
  }

  // Returns the batch, and then those of a window's `axes` whose size may not be 1.
  Dims Grid(const Ints& axes) const {
    Dims grid = batch_;
    for (const int64_t axis : axes) {
      if (sizes_[axis] != 1) grid.push_back(sizes_[axis]);
    }
    return grid;
  }

  // Returns the coordinate along each of `axes`, for each element of their Grid. All are in bounds.
  Values Coordinates(const Ints& axes) const {
    const Dims grid = Grid(axes);
    Values coordinates;
    int64_t next = std::ssize(batch_);
    for (const int64_t axis : axes) {
      Value start = Broadcast(Start(axis), grid, AxisRange(0, std::ssize(batch_)));
      if (sizes_[axis] != 1) start = start + Iota(builder(), start.dtype(), grid, next++);
      coordinates.push_back(start);
    }
    return coordinates;
  }

  // For each index, whether its window fits where it is to start.
  Value Fits() const {
    Value fits = Broadcast(Scalar(builder(), DataType::kBool, 1), batch_);
    for (int64_t i = 0; i < std::ssize(axes_.indexed); ++i) {
      const Value inside = Equal(Component(i), Start(axes_.indexed[i]));
      fits = i == 0 ? inside : fits & inside;
    }
    return fits;
  }

 private:
  Addresses(const Value& operand, const Value& vectors, const IndexingAxes& axes)
      : axes_(axes),
        dims_(operand.dims()),
        vectors_(vectors),
        batch_(Pick(vectors.dims(), OtherAxes(vectors.rank(), Ints{axes.index_vector}))) {
    const auto is_huge = [](const Dim& dim) { return dim.is_static() && dim.number() > INT32_MAX; };
    if (std::ranges::any_of(dims_, is_huge)) vectors_ = Convert(vectors_, DataType::kInt64);
  }

  Builder& builder() const { return vectors_.builder(); }

  Value Component(int64_t index) const {
    return Reshape(SliceAxis(vectors_, axes_.index_vector, index, 1), batch_);
  }

  Value Start(int64_t axis) const {
    const Value zero = vectors_.Number(0);
    for (size_t i = 0; i < axes_.operand_batching.size(); ++i) {
      if (axes_.operand_batching[i] != axis) continue;
      const int64_t source = axes_.indices_batching[i];
      return Iota(builder(), zero.dtype(), batch_, source - (source > axes_.index_vector ? 1 : 0));
    }
    const auto component = std::ranges::find(axes_.indexed, axis);
    const Dim slack = dims_[axis] - sizes_[axis];
    if (component == axes_.indexed.end() || slack == 0) return Broadcast(zero, batch_);
    return Max(
        Min(Component(component - axes_.indexed.begin()), ToValue(builder(), zero.dtype(), slack)),
        zero);
  }

  IndexingAxes axes_;
  Dims dims_, sizes_;  // Of the operand and of a window, for each of the operand's axes.
  Value vectors_;
  Dims batch_;
};

// Updates in the form that TensorFlow's scatters take: [windows, rows of a window, a row...].
struct Rows {
  Value coordinates;  // [windows, rows of a window, indexed axes].
  Value fits;         // [windows].
  Values updates;
};

// Returns `rows.coordinates`, but out of bounds for the windows that do not fit.
Edge CoordinatesOrNone(const Rows& rows) {
  const Value& coordinates = rows.coordinates;
  return Select(Broadcast(rows.fits, coordinates.dims(), Ints{0}), coordinates,
                coordinates.Number(-1))
      .edge();
}

Value ScatterRows(std::string_view op, const Value& operand, Edge coordinates, const Value& updates,
                  bool skips) {
  Builder& b = operand.builder();
  const AttrMap attrs = {{"bad_indices_policy", skips ? "IGNORE" : ""}};
  return {b, b.Add(op, {operand.edge(), coordinates, updates.edge()}, attrs), operand.dims()};
}

// Returns what `body` makes of the updates and of the elements that they land on.
Values Combined(const Values& operands, const Value& coordinates, const Values& updates,
                const Body& body) {
  Builder& b = coordinates.builder();
  Values old;
  for (const Value& x : operands)
    old.emplace_back(b, b.Add("GatherNd", {x.edge(), coordinates.edge()}), updates[0].dims());
  return body.Combine(old, updates);
}

// Applies one window at a time, in place.
Values ScatterInLoop(const Values& operands, const Rows& rows, const Body& body) {
  Builder& b = operands[0].builder();
  const Body keep = {
      [&](const Values& all) { return Values(all.begin(), all.begin() + std::ssize(operands)); }};
  return ForEachIndex(b, rows.fits.dim(0), operands, [&](const Value& index, Values now) {
    const auto window_of = [&](const Value& all) {
      return Value(b, b.Add("GatherV2", {all.edge(), index.edge(), index.Number(0).edge()}),
                   Dims(all.dims().begin() + 1, all.dims().end()));
    };
    const Value coordinates = window_of(rows.coordinates), fits = window_of(rows.fits);
    Values updates;
    for (const Value& all : rows.updates) updates.push_back(window_of(all));
    const Values old = Combined(now, coordinates, updates, keep),
                 fresh = Combined(now, coordinates, updates, body);
    for (size_t i = 0; i < now.size(); ++i) {
      now[i] = ScatterRows("TensorScatterUpdate", now[i], coordinates.edge(),
                           Select(fits, fresh[i], old[i]), /*skips=*/false);
    }
    return now;
  });
}

std::optional<std::string_view> ScatterOp(Combiner combiner, DataType dtype) {
  if (combiner == Combiner::kReplace) return "TensorScatterUpdate";
  if (combiner == Combiner::kAdd) return "TensorScatterAdd";
  if (dtype == DataType::kBool) return std::nullopt;
  if (combiner == Combiner::kMax) return "TensorScatterMax";
  if (combiner == Combiner::kMin) return "TensorScatterMin";
  return std::nullopt;
}

Values ScatterAll(Values operands, const Rows& rows, const Body& body, bool is_unique) {
  if (rows.fits.dim(0) == 1) return ScatterInLoop(operands, rows, body);
  const Combiner combiner = Classify(body, operands);
  if (const auto op = ScatterOp(combiner, operands[0].dtype())) {
    const bool compares = combiner == Combiner::kMax || combiner == Combiner::kMin;
    return {AvoidingUint64({operands[0], rows.updates[0]}, compares, [&](const Values& x) {
      return ScatterRows(*op, x[0], CoordinatesOrNone(rows), x[1], /*skips=*/true);
    })};
  }
  if (!is_unique) return ScatterInLoop(operands, rows, body);
  const Values fresh = Combined(operands, rows.coordinates, rows.updates, body);
  for (size_t i = 0; i < operands.size(); ++i)
    operands[i] =
        ScatterRows("TensorScatterUpdate", operands[i], CoordinatesOrNone(rows), fresh[i], true);
  return operands;
}

}  // namespace

absl::StatusOr<Value> Gather(const Value& operand, const Value& indices, const Dims& slice_sizes,
                             const IndexingAxes& axes) {
  Builder& b = operand.builder();
  ASSIGN_OR_RETURN(Addresses addresses, Addresses::Make(operand, indices, axes));
  if (std::ssize(slice_sizes) != operand.rank())
    return InvalidArgument("slice_sizes needs an entry for each axis of %v", operand.shape());
  const Ints kept = addresses.kept_axes(), batch_axes = addresses.batch_axes();
  const Dims window = Pick(slice_sizes, kept);
  RETURN_IF_ERROR(addresses.SetWindow(window));
  Dims dims(addresses.slices_rank());
  for (size_t i = 0; i < window.size(); ++i) dims[axes.window[i]] = window[i];
  for (size_t i = 0; i < batch_axes.size(); ++i) dims[batch_axes[i]] = addresses.batch()[i];
  if (IsEmpty(dims) || IsEmpty(operand.dims())) return Broadcast(operand.Number(0), dims);

  const Ints partial = addresses.PartialAxes();
  if (partial.empty()) return Broadcast(Reshape(operand, window), dims, axes.window);
  // `places` tells where each axis of what is gathered belongs in the result.
  Ints places = axes.window;
  Edge gathered;
  if (partial.size() == 1) {
    gathered = b.Add("GatherV2", {operand.edge(), addresses.Coordinates(partial)[0].edge(),
                                  b.Constant(Tensor::Scalar(partial[0]))});
    const auto before = std::ranges::lower_bound(kept, partial[0]) - kept.begin();
    places.insert(places.begin() + before, batch_axes.begin(), batch_axes.end());
  } else {
    const Value coordinates = Stack(addresses.Coordinates(AxisRange(0, partial.back() + 1)));
    gathered = b.Add("GatherNd", {operand.edge(), coordinates.edge()});
    places = Join(batch_axes, places);
  }
  const Ints leading = partial.size() == 1 ? AxisRange(0, partial[0]) : Ints();
  const Dims own_dims =
      Join(Join(Pick(operand.dims(), leading),
                addresses.Grid(AxisRange(std::ssize(leading), partial.back() + 1))),
           Pick(operand.dims(), AxisRange(partial.back() + 1, operand.rank())));
  return BroadcastInDim(Reshape({b, gathered, own_dims}, Pick(dims, places)), dims, places);
}

absl::StatusOr<Values> Scatter(const Values& operands, const Value& indices, const Values& updates,
                               const IndexingAxes& axes, const Body& body, bool is_unique) {
  if (operands.empty() || TypesOf(operands) != TypesOf(updates))
    return InvalidArgument("each operand needs updates of its dtype");
  const Dims& dims = operands[0].dims();
  ASSIGN_OR_RETURN(Addresses addresses, Addresses::Make(operands[0], indices, axes));
  for (size_t i = 0; i < operands.size(); ++i) {
    if (updates[i].rank() != addresses.slices_rank() ||
        !Compatible(updates[i].shape(), updates[0].shape()) ||
        !Compatible(operands[i].shape(), operands[0].shape()) ||
        !Compatible(ToShape(Pick(updates[i].dims(), addresses.batch_axes())),
                    ToShape(addresses.batch()))) {
      return InvalidArgument("updates %v do not suit an operand %v and indices %v",
                             updates[i].shape(), operands[i].shape(), indices.shape());
    }
  }
  RETURN_IF_ERROR(addresses.SetWindow(Pick(updates[0].dims(), axes.window)));
  if (IsEmpty(dims) || IsEmpty(updates[0].dims())) return operands;

  // Where windows cover everything, the whole operand is the one row of a new first axis.
  const Ints partial = addresses.PartialAxes();
  const Ints indexed = AxisRange(0, partial.empty() ? 0 : partial.back() + 1);
  const Dims grid = addresses.Grid(indexed), row(dims.begin() + std::ssize(indexed), dims.end());
  const Dims counts = {Product(addresses.batch()),
                       Product({grid.begin() + std::ssize(addresses.batch()), grid.end()})};
  const Value coordinates = Stack(
      partial.empty() ? Values{Broadcast(Scalar(indices.builder(), DataType::kInt32, 0), grid)}
                      : addresses.Coordinates(indexed));
  Rows rows = {Reshape(coordinates, Join(counts, {coordinates.dims().back()})),
               Reshape(addresses.Fits(), {counts[0]}),
               {}};
  Values results;
  for (size_t i = 0; i < operands.size(); ++i) {
    const Value ordered = Transpose(updates[i], Join(addresses.batch_axes(), axes.window));
    rows.updates.push_back(Reshape(ordered, Join(counts, row)));
    results.push_back(partial.empty() ? Reshape(operands[i], Join({1}, dims)) : operands[i]);
  }
  results = ScatterAll(results, rows, body, is_unique);
  for (Value& result : results) result = Reshape(result, dims);
  return results;
}

}  // namespace runnel::xla

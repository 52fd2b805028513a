#include "framework/ops/xla/sort.h"

#include <algorithm>
#include <optional>

#include "absl/container/flat_hash_set.h"
#include "framework/base/errors.h"
#include "framework/ops/xla/elementwise.h"
#include "framework/ops/xla/rearrange.h"

namespace runnel::xla {
namespace {

// Returns each row of `x`, at the positions that the same row of `order` gives.
Value Permute(const Value& x, const Value& order) {
  Builder& b = x.builder();
  const int64_t axis = x.rank() - 1;
  const Edges inputs = {x.edge(), order.edge(), b.Constant(Tensor::Scalar(axis))};
  return {b, b.Add("GatherV2", inputs, {{"batch_dims", axis}}), order.dims()};
}

// Returns the positions of the `k` greatest keys of each row. The earlier of equal keys comes
// first.
Value Greatest(const Value& keys, const Dim& k) {
  Builder& b = keys.builder();
  Dims dims = keys.dims();
  dims.back() = k;
  return {b, b.AddNode("TopKV2", {keys.edge(), ToValue(b, DataType::kInt32, k).edge()})->output(1),
          dims};
}

Values Interleave(const Values& left, const Values& right) {
  Values both;
  for (size_t i = 0; i < left.size(); ++i) both.insert(both.end(), {left[i], right[i]});
  return both;
}

// Returns whether `edge` is computed from some of `allowed`, and from none of `forbidden`.
bool DependsOnlyOn(const Edge& edge, const Values& allowed, const Values& forbidden) {
  absl::flat_hash_set<const Node*> reached = {edge.node};
  for (std::vector<const Node*> pending = {edge.node}; !pending.empty();) {
    const Node* node = pending.back();
    pending.pop_back();
    for (const Edge& input : node->inputs) {
      if (reached.insert(input.node).second) pending.push_back(input.node);
    }
  }
  const auto is_reached = [&](const Value& x) { return reached.contains(x.compact().node); };
  return std::ranges::any_of(allowed, is_reached) && std::ranges::none_of(forbidden, is_reached);
}

// Nearly every comparator is key(a) < key(b) or key(b) < key(a), for some function `key`. Returns
// true for the first form, false for the second, and nothing for any other comparator.
std::optional<bool> AscendsByKey(const Values& inputs, const Body& precedes) {
  if (!precedes.is_elementwise) return std::nullopt;
  Builder& b = inputs[0].builder();
  std::optional<bool> ascends;
  b.Sketch([&] {
    Values left, right;
    for (const Value& x : inputs) {
      left.emplace_back(b, b.AddArgument(x.dtype()), Dims());
      right.emplace_back(b, b.AddArgument(x.dtype()), Dims());
    }
    const Node &forth = *precedes.Test(Interleave(left, right)).compact().node,
               &back = *precedes.Test(Interleave(right, left)).compact().node;
    if (!forth.Is("Less") || !back.Is("Less") || forth.inputs[0] != back.inputs[1] ||
        forth.inputs[1] != back.inputs[0])
      return;
    if (DependsOnlyOn(forth.inputs[0], left, right)) ascends = true;
    if (DependsOnlyOn(forth.inputs[0], right, left)) ascends = false;
  });
  return ascends;
}

std::optional<Value> OrderByKey(const Values& rows, const Body& precedes) {
  const std::optional<bool> ascends = AscendsByKey(rows, precedes);
  if (!ascends.has_value()) return std::nullopt;
  const Node& comparison = *precedes.Test(Interleave(rows, rows)).compact().node;
  if (!comparison.Is("Less")) return std::nullopt;
  const Value keys(rows[0].builder(), comparison.inputs[0], rows[0].dims());
  const bool is_float = kFloatTypes.contains(keys.dtype());
  return Greatest(!*ascends ? keys : is_float ? -keys : ~keys, keys.dims().back());
}

// A bitonic network, in the form whose comparisons all put the lesser element first. A row of any
// length then sorts as if infinities followed it.
Value OrderByNetwork(const Values& rows, const Body& precedes) {
  Builder& b = rows[0].builder();
  const Dims& dims = rows[0].dims();
  const Ints last_axis = {rows[0].rank() - 1};
  const Value place = Iota(b, DataType::kInt32, {dims.back()}, 0);
  const Value length = ToValue(b, DataType::kInt32, dims.back()), one = place.Number(1),
              two = place.Number(2);
  // The state is the order so far, the length of the sorted runs, and the distance to a partner.
  return While(
      b, {Broadcast(place, dims, last_axis), one, one},
      [&](const Values& now) { return now[1] < length; },
      [&](const Values& now) {
        const Value &order = now[0], &run = now[1], &distance = now[2];
        // The first step of a merge pairs mirror images, and the later ones halves of a block.
        const Value offset = place % (distance * two);
        const Value is_first = offset < distance;
        const Value wanted = Select(Equal(run, distance), place + (distance - offset) * two - one,
                                    Select(is_first, place + distance, place - distance));
        const Value partner = Select(wanted < length, wanted, place);
        const Value other = Permute(order, Broadcast(partner, dims, last_axis));
        const Value comes_first = Broadcast(is_first, dims, last_axis);
        const Value low = Select(comes_first, order, other),
                    high = Select(comes_first, other, order);
        Values lows, highs;
        for (const Value& row : rows) {
          lows.push_back(Permute(row, low));
          highs.push_back(Permute(row, high));
        }
        const Value goes_before = precedes.Test(Interleave(highs, lows));
        const Value is_tied = Equal(goes_before, precedes.Test(Interleave(lows, highs)));
        const Value swaps = Select(is_tied, high < low, goes_before);
        const Value is_merged = Equal(distance, one);
        return Values{Select(swaps, other, order), Select(is_merged, run * two, run),
                      Select(is_merged, run * two, distance / two)};
      })[0];
}

}  // namespace

absl::StatusOr<Values> Sort(const Values& inputs, int64_t axis, const Body& precedes) {
  if (inputs.empty()) return InvalidArgument("there is nothing to sort");
  Builder& b = inputs[0].builder();
  const int64_t rank = inputs[0].rank();
  const Ints sorted_axis = {axis < 0 ? axis + rank : axis};
  RETURN_IF_ERROR(CheckAxes(sorted_axis, rank, "the dimension"));
  const Ints order_of_axes = Join(OtherAxes(rank, sorted_axis), sorted_axis);
  const Dims dims = Pick(inputs[0].dims(), order_of_axes);
  Values rows;
  for (const Value& x : inputs) {
    if (!Compatible(x.shape(), inputs[0].shape()))
      return InvalidArgument("the operands' shapes %v and %v differ", inputs[0].shape(), x.shape());
    rows.emplace_back(b, Transpose(x, order_of_axes).edge(), dims);
  }
  if (IsEmpty(dims)) return inputs;
  std::optional<Value> order = OrderByKey(rows, precedes);
  if (!order.has_value()) order = OrderByNetwork(rows, precedes);
  for (Value& row : rows) {
    ASSIGN_OR_RETURN(row, BroadcastInDim(Permute(row, *order), inputs[0].dims(), order_of_axes));
  }
  return rows;
}

absl::StatusOr<Values> TopK(const Value& x, const Dim& k) {
  if (x.rank() == 0 || k.IsStaticBelow(0) || (x.dims().back() - k).IsStaticBelow(0))
    return InvalidArgument("k must lie between 0 and the last dimension of %v", x.shape());
  const Value positions = Greatest(OrderKey(x), k);
  return Values{Permute(x, positions), positions};
}

}  // namespace runnel::xla

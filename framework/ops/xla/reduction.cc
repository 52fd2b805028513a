#include "framework/ops/xla/reduction.h"

#include <algorithm>
#include <optional>

#include "framework/base/errors.h"
#include "framework/ops/xla/elementwise.h"
#include "framework/ops/xla/rearrange.h"

namespace runnel::xla {
namespace {

template <typename Function>
Values Each(const Values& values, Function function) {
  Values results;
  for (const Value& value : values) results.push_back(function(value));
  return results;
}

// The body of JAX's argmax and argmin: NaN beats any number, and the lower index wins a tie.
Values PickExtreme(const Values& x, const Values& y, bool is_max) {
  const Value wins = (is_max ? x[0] > y[0] : x[0] < y[0]) | NotEqual(x[0], x[0]);
  return {Select(wins, x[0], y[0]), Select(wins | (Equal(x[0], y[0]) & (x[1] < y[1])), x[1], y[1])};
}

std::optional<Values> ReduceToArgExtreme(const Values& inputs, const Ints& axes, const Body& body) {
  if (inputs.size() != 2 || !kRealTypes.contains(inputs[0].dtype()) ||
      !kIntegerTypes.contains(inputs[1].dtype()))
    return std::nullopt;
  const Value &x = inputs[0], &index = inputs[1];
  for (const bool is_max : {true, false}) {
    if (!body.Is(x.builder(), TypesOf(inputs),
                 [&](const Values& a, const Values& b) { return PickExtreme(a, b, is_max); }))
      continue;
    const Value best = ReduceBy(is_max ? "Max" : "Min", x, axes);
    const Value is_best =
        Equal(x, Broadcast(best, x.dims(), OtherAxes(x.rank(), axes))) | NotEqual(x, x);
    const Value last = Extreme(x.builder(), index.dtype(), true);
    return Values{best, ReduceBy("Min", Select(is_best, index, last), axes)};
  }
  return std::nullopt;
}

// Halves the last axis, whose size must be static and positive, until one element is left.
Values FoldPairs(Values rows, const Body& body) {
  const int64_t axis = rows[0].rank() - 1;
  while (rows[0].dim(axis) != 1 && rows[0].builder().status().ok()) {
    const int64_t size = rows[0].dim(axis).number(), half = size / 2;
    const auto every_other = [&](int64_t start) {
      return Each(rows, [&](const Value& x) { return SliceAxis(x, axis, start, half, 2); });
    };
    Values pairs = body.Combine(every_other(0), every_other(1));
    for (size_t i = 0; size % 2 == 1 && i < rows.size(); ++i)
      pairs[i] =
          Concatenate({pairs[i], SliceAxis(rows[i], axis, size - 1, 1)}, axis).value_or(pairs[i]);
    rows = std::move(pairs);
  }
  return rows;
}

absl::StatusOr<Values> ReduceInOrder(const Values& inputs, const Values& initial, const Ints& axes,
                                     const Body& body) {
  const Ints others = OtherAxes(inputs[0].rank(), axes);
  const Dims kept = Pick(inputs[0].dims(), others);
  const Dim size = Product(Pick(inputs[0].dims(), axes));
  if (size.IsStaticBelow(0) || (size + 1).IsStaticBelow(0))
    return InvalidArgument("the operand %v is too large", inputs[0].shape());
  const auto axis = std::ssize(kept);
  Values rows;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Value flat = Reshape(Transpose(inputs[i], Join(others, axes)), Join(kept, {size}));
    ASSIGN_OR_RETURN(rows.emplace_back(),
                     Concatenate({Broadcast(initial[i], Join(kept, {1})), flat}, axis));
  }
  rows = size.is_static() ? FoldPairs(rows, body)
                          : FoldWindows(rows, {.axis = axis, .size = size + 1}, body);
  return Each(rows, [&](const Value& x) { return Reshape(x, kept); });
}

// Keeps in `spans` the combination of 1, 2, 4... taps from each position on, and adds those that
// the binary digits of the window's size call for. Shapes stay fixed, so the loop compiles.
Values FoldByDoubling(const Values& inputs, const Values& first_taps, const AxisWindows& windows,
                      const Body& body) {
  Builder& b = inputs[0].builder();
  const auto integer = [&](const Dim& dim) { return ToValue(b, DataType::kInt64, dim); };
  const Dim length = inputs[0].dim(windows.axis);
  const auto read = [&](const Values& from, const Dim& count, const Dim& stride,
                        const Value& offset) {
    const Value places = Iota(b, DataType::kInt64, {count}, 0) * integer(stride) + offset;
    const Edge clamped = Min(places, integer(length - 1)).edge();
    Dims dims = from[0].dims();
    dims[windows.axis] = count;
    return Each(from, [&](const Value& x) {
      return Value(b, b.Add("GatherV2", {x.edge(), clamped, integer(windows.axis).edge()}), dims);
    });
  };
  const auto count = std::ssize(inputs);
  const Value zero = integer(0), two = integer(2), dilation = integer(windows.dilation);
  const Values last = While(
      b, Join(Join(first_taps, inputs), {integer(windows.size - 1), dilation, dilation}),
      [&](const Values& now) { return now.end()[-3] > zero; },
      [&](const Values& now) {
        const Values totals(now.begin(), now.begin() + count),
            spans(now.begin() + count, now.end() - 3);
        const Value &remaining = now.end()[-3], &offset = now.end()[-2], &reach = now.back();
        const Value is_due = NotEqual(remaining % two, zero);
        Values next = body.Combine(totals, read(spans, windows.count, windows.stride, offset));
        for (int64_t i = 0; i < count; ++i) next[i] = Select(is_due, next[i], totals[i]);
        return Join(Join(next, body.Combine(spans, read(spans, length, 1, reach))),
                    {remaining / two, Select(is_due, offset + reach, offset), reach * two});
      });
  return {last.begin(), last.begin() + count};
}

}  // namespace

absl::Status CheckReduction(const Values& inputs, const Values& initial) {
  if (inputs.empty() || inputs.size() != initial.size())
    return InvalidArgument("each operand needs one initial value");
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (!Compatible(inputs[i].shape(), inputs[0].shape())) {
      return InvalidArgument("the operands' shapes %v and %v differ", inputs[0].shape(),
                             inputs[i].shape());
    }
    if (initial[i].rank() != 0 || initial[i].dtype() != inputs[i].dtype())
      return InvalidArgument("initial value %d must be a scalar of %v", i, inputs[i].dtype());
  }
  return absl::OkStatus();
}

Value ReduceBy(std::string_view op, const Value& x, const Ints& axes) {
  Builder& b = x.builder();
  return AvoidingUint64({x}, op == "Max" || op == "Min", [&](const Values& operand) {
    Node* node = b.AddNode(op, {operand[0].edge(), b.IntVector(axes)});
    b.NoteShape(node->inputs[0], x.shape());
    return Value(b, node->output(), Pick(x.dims(), OtherAxes(x.rank(), axes)));
  });
}

Values CombineWithInitial(const Body& body, Combiner combiner, const Values& initial,
                          const Values& reduced) {
  const Value& first = initial[0];
  const std::optional<double> number = first.Splat();
  const bool is_bound = combiner == Combiner::kMax || combiner == Combiner::kMin;
  // A double does not tell a 64-bit extreme from its neighbours.
  const bool is_exact = ElementSize(first.dtype()) < 8 || kFloatTypes.contains(first.dtype());
  const bool is_identity =
      (combiner == Combiner::kAdd && number == 0) ||
      (combiner == Combiner::kMultiply && number == 1) ||
      (is_bound && is_exact && number.has_value() &&
       number == Extreme(first.builder(), first.dtype(), combiner == Combiner::kMin).Splat());
  return is_identity ? reduced : body.Combine(initial, reduced);
}

absl::StatusOr<Values> Reduce(const Values& inputs, const Values& initial, const Ints& axes,
                              const Body& body) {
  RETURN_IF_ERROR(CheckReduction(inputs, initial));
  RETURN_IF_ERROR(CheckAxes(axes, inputs[0].rank(), "the reduced dimensions"));
  const Values alike = Each(inputs, [&](const Value& x) { return x.WithDims(inputs[0].dims()); });
  Ints sorted = axes;
  std::ranges::sort(sorted);
  const Combiner combiner = Classify(body, alike);
  const auto by = [&](std::string_view op, std::string_view logical_op) {
    const bool is_bool = alike[0].dtype() == DataType::kBool;
    return CombineWithInitial(body, combiner, initial,
                              {ReduceBy(is_bool ? logical_op : op, alike[0], sorted)});
  };
  if (combiner == Combiner::kAdd) return by("Sum", "Any");
  if (combiner == Combiner::kMultiply) return by("Prod", "All");
  if (combiner == Combiner::kMax) return by("Max", "Any");
  if (combiner == Combiner::kMin) return by("Min", "All");
  if (const std::optional<Values> extremes = ReduceToArgExtreme(alike, sorted, body))
    return body.Combine(initial, *extremes);
  return ReduceInOrder(alike, initial, sorted, body);
}

Values FoldWindows(const Values& inputs, const AxisWindows& windows, const Body& body) {
  // Up to this many taps, a slice for each tap is less work than doubling, and fuses into one loop.
  constexpr int64_t kMostUnrolledTaps = 16;
  const auto tap = [&](int64_t index) {
    return Each(inputs, [&](const Value& x) {
      // Without any window, a tap may lie past the end.
      Dim start = windows.dilation * index;
      if (!windows.count.is_static() && index > 0) start = Min(start, x.dim(windows.axis));
      return SliceAxis(x, windows.axis, start, windows.count, windows.stride);
    });
  };
  Values totals = tap(0);
  if (!windows.size.IsStaticBelow(kMostUnrolledTaps + 1))
    return FoldByDoubling(inputs, totals, windows, body);
  for (int64_t i = 1; i < windows.size.number(); ++i) totals = body.Combine(totals, tap(i));
  return totals;
}

}  // namespace runnel::xla

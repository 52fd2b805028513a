#include "compiler/lowering/reduction_rules.h"

#include <algorithm>
#include <limits>

#include "compiler/lowering/lib/indexing.h"
#include "compiler/lowering/lib/loops.h"
#include "compiler/lowering/lib/rearrange.h"

namespace runnel::lowering {
namespace {

using enum Opcode;

// A long float32 sum is done in float64, or it would lose digits that the executor keeps by summing
// in blocks.
Array Sum(Op& op, Array x, const Axes& axes) {
  constexpr int64_t kLongSum = 8192;
  if (x.dtype() != DataType::kFloat32 || op.assume().AtMost(CountOf(x, axes), kLongSum))
    return Reduce(kAdd, x, axes);
  return Cast(Reduce(kAdd, Cast(x, DataType::kFloat64), axes), x.dtype());
}

Rule Reduction(std::function<Array(Op&, Array, const Axes&)> reduce) {
  const auto lower = [reduce](Op& op) {
    const Array x = op.input(0);
    Axes axes;
    Dims kept = x.dims();
    for (const int64_t axis : op.Constants(1))
      kept[axes.emplace_back(Op::AxisOf(axis, x.rank()))] = 1;
    std::ranges::sort(axes);
    const Array result = reduce(op, x, axes);
    return op.Return(op.attr("keep_dims").boolean() ? Reshape(result, kept) : result);
  };
  return {lower, ir::kArithmeticTypes};
}

Rule Reduction(Opcode combiner) {
  return Reduction(
      [combiner](Op& /*op*/, Array x, const Axes& axes) { return Reduce(combiner, x, axes); });
}

// Broadcasts the result of reducing `axis` back to `dims`.
Array Restore(Array reduced, const Dims& dims, size_t axis) {
  Axes others = AxisRange(0, dims.size());
  others.erase(others.begin() + axis);
  return Spread(reduced, dims, others);
}

// The first of equal extremes wins, and NaN never does.
absl::Status ArgExtreme(Op& op) {
  const bool largest = op.node().Is("ArgMax");
  Array x = op.input(0);
  const size_t axis = op.Axis(1, x.rank());
  if (!ir::kArithmeticTypes.contains(x.dtype())) x = Cast(x, DataType::kInt64);
  if (!x.is_integral()) {
    const double most = x.dtype() == DataType::kFloat32 ? std::numeric_limits<float>::max()
                                                        : std::numeric_limits<double>::max();
    const Array worst = x.Number(largest ? -most : most);
    x = Select(largest ? x > worst : x < worst, x, worst);
  }
  const Array best = Restore(Reduce(largest ? kMax : kMin, x, {axis}), x.dims(), axis);
  const Array position = Iota(op.builder(), DataType::kInt32, x.dims(), axis);
  return op.Return(
      Cast(Reduce(kMin, Select(x == best, position, position.Number(INT32_MAX)), {axis}),
           op.output_dtype()));
}

absl::Status Softmax(Op& op) {
  const Array x = op.input(0);
  const size_t axis = x.rank() - 1;
  const Array shifted = x - Restore(Reduce(kMax, x, {axis}), x.dims(), axis);
  const Array powers = Apply(kExp, {shifted}), sum = Sum(op, powers, {axis});
  if (op.node().Is("LogSoftmax"))
    return op.Return(shifted - Restore(Apply(kLog, {sum}), x.dims(), axis));
  return op.Return(powers * Restore(1 / sum, x.dims(), axis));
}

absl::Status Scan(Op& op) {
  const Array x = op.input(0);
  if (x.size() == 0) return op.Return(x);
  const size_t axis = op.Axis(1, x.rank());
  const bool multiplies = op.node().Is("Cumprod"), exclusive = op.attr("exclusive").boolean();
  Dims slice = x.dims();
  const Dim length = std::exchange(slice[axis], 1);
  const Layout layout = Layout::Dense(x.dims());
  const Arrays start = {Array(op.builder(), op.builder().Undefined(x.value()->type)),
                        Splat(x.Number(multiplies ? 1 : 0), slice)};
  return op.Return(ForEachIndex(
      op.builder(), DataType::kInt32, length, start, [&](Array index, const Arrays& now) {
        const std::vector<Coordinate> at = {
            {op.attr("reverse").boolean() ? index.Integer(length - 1) - index : index,
             layout.strides[axis]}};
        const Array total = Apply(multiplies ? kMul : kAdd, {now[1], ViewAt(x, slice, layout, at)});
        return Arrays{UpdateAt(now[0], exclusive ? now[1] : total, layout, at), total};
      })[0]);
}

}  // namespace

Dim CountOf(Array x, const Axes& axes) {
  Dim count = 1;
  for (const size_t axis : axes) count *= x.dims()[axis];
  return count;
}

Array Mean(Op& op, Array x, const Axes& axes) {
  const Array sum = Sum(op, x.is_integral() ? Cast(x, DataType::kInt64) : x, axes);
  return Cast(sum / sum.Integer(CountOf(x, axes)), x.dtype());
}

void AddReductionRules(Rules& rules) {
  rules.Add({"Sum"}, Reduction(Sum));
  rules.Add({"Mean"}, Reduction(Mean));
  rules.Add({"Prod"}, Reduction(kMul));
  rules.Add({"Max"}, Reduction(kMax));
  rules.Add({"Min"}, Reduction(kMin));
  rules.Add({"All"}, Reduction(kAnd));
  rules.Add({"Any"}, Reduction(kOr));
  using enum DataType;
  rules.Add(
      {"ArgMax", "ArgMin"},
      {ArgExtreme, ir::kArithmeticTypes | TypeSet{kBool, kInt8, kInt16, kUint8, kUint16, kUint32}});
  rules.Add({"Softmax", "LogSoftmax"}, {Softmax, ir::kRealArithmeticTypes});
  rules.Add({"Cumsum", "Cumprod"}, {Scan, ir::kArithmeticTypes});
}

}  // namespace runnel::lowering

#include "compiler/lowering/all_rules.h"
#include "compiler/lowering/lib/indexing.h"
#include "compiler/lowering/lib/rearrange.h"
#include "compiler/lowering/rules.h"
#include "framework/ops/indexing_ops.h"

namespace runnel::lowering {
namespace {

absl::Status Fill(Op& op) {
  op.assume().Pin(op.input(1).size());
  return op.Return(Splat(Reshape(op.input(1), {}), op.Integers(0)));
}

absl::Status Range(Op& op) {
  Dim length = op.example_output(0).dim(0);
  for (int i = 0; i < 3; ++i) op.assume().Pin(op.input(i).size());
  const Array start = Reshape(op.input(0), {}), delta = Reshape(op.input(2), {});
  if (start.is_integral()) {
    const int64_t step = op.Constants(2)[0];
    const Dim distance = op.Integers(1)[0] - op.Integers(0)[0];
    if (distance.is_constant() || (step != 1 && step != -1)) {
      op.assume().Pin(distance);
    } else {
      length = distance * step;
    }
    return op.Return(start + Iota(op.builder(), start.dtype(), {length}, 0) * delta);
  }
  const Array index = Iota(op.builder(), DataType::kInt32, {length}, 0);
  return op.Return(Select(index == 0, start, start + Cast(index, start.dtype()) * delta));
}

absl::Status OneHot(Op& op) {
  const Array indices = AsIndex(op.input(0));
  const size_t axis = Op::AxisOf(op.attr("axis").integer(), indices.rank() + 1);
  Dims dims = indices.dims();
  dims.insert(dims.begin() + axis, op.Integers(1)[0]);
  Axes others = AxisRange(0, dims.size());
  others.erase(others.begin() + axis);
  const Array is_hot =
      Spread(indices, dims, others) == Iota(op.builder(), indices.dtype(), dims, axis);
  return op.Return(Select(is_hot, op.input(2), op.input(3)));
}

absl::Status MatrixBandPart(Op& op) {
  const Array x = op.input(0);
  const int64_t lower = op.Constants(1)[0], upper = op.Constants(2)[0];
  op.assume().AtMost(lower, x.dims().end()[-2]);
  op.assume().AtMost(upper, x.dims().back());
  const auto coordinate = [&](size_t axis) {
    return Iota(op.builder(), DataType::kInt32, x.dims(), axis);
  };
  const Array diagonal = coordinate(x.rank() - 1) - coordinate(x.rank() - 2);
  const Array in_band = (diagonal >= diagonal.Integer(lower < 0 ? -INT32_MAX : -lower)) &
                        (diagonal <= diagonal.Integer(upper < 0 ? INT32_MAX : upper));
  return op.Return(Select(in_band, x, x.Number(0)));
}

absl::Status ReverseSequence(Op& op) {
  const Array x = op.input(0);
  const size_t batch = op.plan<ReverseSequencePlan>().batch_axis,
               sequence = op.plan<ReverseSequencePlan>().sequence_axis;
  op.assume().Equal(x.dims()[batch], op.input(1).dims()[0]);
  const Dims plane = {x.dims()[batch], x.dims()[sequence]};
  const Array lengths = Spread(CheckedIndex(op.input(1), plane[1] + 1), plane, {0});
  const Array at = Iota(op.builder(), lengths.dtype(), plane, 1);
  const Array source =
      Spread(Select(at < lengths, lengths - 1 - at, at), x.dims(), {batch, sequence});
  Layout layout = Layout::Dense(x.dims());
  const Dim stride = std::exchange(layout.strides[sequence], 0);
  return op.Return(ViewAt(x, x.dims(), layout, {{source, stride}}));
}

}  // namespace

void AddPatternRules(Rules& rules) {
  rules.Add({"ZerosLike"},
            {[](Op& op) { return op.Return(Splat(op.input(0).Number(0), op.input(0).dims())); }});
  rules.Add({"OnesLike"},
            {[](Op& op) { return op.Return(Splat(op.input(0).Number(1), op.input(0).dims())); }});
  rules.Add({"Fill"}, {Fill});
  rules.Add({"Range"}, {Range});
  rules.Add({"OneHot"}, {OneHot});
  rules.Add({"MatrixBandPart"}, {MatrixBandPart});
  rules.Add({"ReverseSequence"}, {ReverseSequence});
}

}  // namespace runnel::lowering

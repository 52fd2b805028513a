#include "compiler/lowering/all_rules.h"
#include "compiler/lowering/kernel_rules.h"
#include "compiler/lowering/lib/indexing.h"
#include "compiler/lowering/lib/rearrange.h"
#include "compiler/lowering/rules.h"
#include "framework/ops/gather_ops.h"

namespace runnel::lowering {
namespace {

using enum Opcode;

absl::Status Gather(Op& op) {
  const Array params = op.input(0), indices = op.input(1);
  const size_t axis = op.num_inputs() > 2 ? op.Axis(2, params.rank()) : 0;
  const size_t batch = Op::AxisOf(op.attr("batch_dims").integer(), indices.rank());
  op.assume().Equal(ir::Part(params.dims(), 0, batch), ir::Part(indices.dims(), 0, batch));
  const Dims picked = ir::Part(indices.dims(), batch),
             strides = Layout::Dense(params.dims()).strides;
  const auto around_axis = [&](const Dims& all, const Dims& middle) {
    return ir::Join(ir::Join(ir::Part(all, 0, axis), middle), ir::Part(all, axis + 1));
  };
  const Dims dims = around_axis(params.dims(), picked);
  if (ir::Product(dims) == 0 && !op.plan<GatherPlan>().checks_empty)
    return op.Return(Splat(params.Number(0), dims));
  Axes places = AxisRange(0, batch);
  for (const size_t place : AxisRange(axis, axis + picked.size())) places.push_back(place);
  const Array checked = CheckedIndex(indices, params.dims()[axis]);
  const Array position = checked.size() == 1 ? Reshape(checked, {}) : Spread(checked, dims, places);
  return op.Return(ViewAt(params, dims, {0, around_axis(strides, Dims(picked.size(), 0))},
                          {{position, strides[axis]}}));
}

absl::Status GatherFromWeight(Op& op) {
  if (op.context().stands_alone) return Gather(op);
  return CallKernel(op, {ir::Join(op.input(1).dims(), ir::Part(op.input(0).dims(), 1))});
}

// The slices that an N-d index names.
struct Tuples {
  Dims outer;
  Arrays coordinates = {};
  // This is set only if the op ignores bad indices, whose coordinates are then zeros.
  Array is_valid = {};
};

Tuples ReadTuples(Op& op, Array indices, const Dims& bounds) {
  Tuples tuples = {ir::Part(indices.dims(), 0, indices.rank() - 1)};
  for (int64_t axis = 0; axis < op.assume().Pin(indices.dims().back()); ++axis) {
    const Array index =
        AsIndex(Reshape(Slice(indices, tuples.outer.size(), axis, 1), tuples.outer));
    if (!op.plan<SlicesPlan>().ignores_bad_indices) {
      tuples.coordinates.push_back(CheckedIndex(index, bounds[axis]));
      continue;
    }
    const Array inside = (index >= 0) & (index < index.Integer(bounds[axis]));
    tuples.is_valid = axis == 0 ? inside : tuples.is_valid & inside;
    tuples.coordinates.push_back(Select(inside, index, index.Number(0)));
  }
  return tuples;
}

// Returns `slices`, with zeros in place of those that are not valid.
Array Mask(Array slices, Array is_valid) {
  if (!is_valid.has_value()) return slices;
  return Select(Spread(is_valid, slices.dims(), AxisRange(0, is_valid.rank())), slices,
                slices.Number(0));
}

absl::Status GatherNd(Op& op) {
  const Tuples tuples = ReadTuples(op, op.input(1), op.input(0).dims());
  return op.Return(
      Mask(GatherSlices(op.input(0), tuples.outer, tuples.coordinates), tuples.is_valid));
}

absl::Status Scatter(Op& op, Array x, Array indices, Array updates,
                     std::optional<Opcode> combiner) {
  if (indices.rank() == 1) return op.Return(x);
  const Tuples tuples = ReadTuples(op, indices, x.dims());
  op.assume().Equal(updates.dims(),
                    ir::Join(tuples.outer, ir::Part(x.dims(), tuples.coordinates.size())));
  if (x.dtype() == DataType::kBool && combiner == kAdd) combiner = kOr;
  if (combiner.has_value() && !ir::OperandTypesOf(*combiner).contains(x.dtype()))
    return Unimplemented("it works on %v", x.dtype());
  if (!tuples.is_valid.has_value() || updates.size() == 0)
    return op.Return(ScatterSlices(x, tuples.outer, tuples.coordinates, updates, combiner));

  // The slices of bad indices go to a spare row.
  const Dim rows = x.dims()[0];
  Arrays coordinates = tuples.coordinates;
  coordinates[0] = Select(tuples.is_valid, coordinates[0], coordinates[0].Integer(rows));
  const Array padded = Concatenate({x, Slice(x, 0, 0, 1)}, 0);
  return op.Return(
      Slice(ScatterSlices(padded, tuples.outer, coordinates, updates, combiner), 0, 0, rows));
}

Rule TensorScatter(std::optional<Opcode> combiner) {
  return {
      [combiner](Op& op) { return Scatter(op, op.input(0), op.input(1), op.input(2), combiner); }};
}

absl::Status ScatterNd(Op& op) {
  return Scatter(op, Splat(op.input(1).Number(0), op.Integers(2)), op.input(0), op.input(1), kAdd);
}

absl::Status UnsortedSegmentSum(Op& op) {
  const Array data = op.input(0), ids = AsIndex(op.input(1));
  const Dim segments = op.Integers(2)[0];
  op.assume().Equal(ir::Part(data.dims(), 0, ids.rank()), ids.dims());
  const Array zeros =
      Splat(data.Number(0), ir::Join({segments}, ir::Part(data.dims(), ids.rank())));
  if (data.size() == 0) return op.Return(zeros);
  Check(ids < ids.Integer(segments), "a segment is out of range");
  if (segments == 0) return op.Return(zeros);
  // A negative id drops its row.
  return op.Return(
      ScatterSlices(zeros, ids.dims(), {Max(ids, ids.Number(0))}, Mask(data, ids >= 0), kAdd));
}

}  // namespace

void AddGatherRules(Rules& rules) {
  rules.Add({"Gather", "GatherV2"}, {Gather});
  rules.Add({kGatherFromWeightOp}, {GatherFromWeight});
  rules.Add({"GatherNd"}, {GatherNd});
  rules.Add({"ScatterNd"}, {ScatterNd});
  rules.Add({"TensorScatterUpdate"}, TensorScatter({}));
  rules.Add({"TensorScatterAdd"}, TensorScatter(kAdd));
  rules.Add({"TensorScatterSub"}, TensorScatter(kSub));
  rules.Add({"TensorScatterMin"}, TensorScatter(kMin));
  rules.Add({"TensorScatterMax"}, TensorScatter(kMax));
  rules.Add({"UnsortedSegmentSum"}, {UnsortedSegmentSum, ir::kArithmeticTypes});
}

}  // namespace runnel::lowering

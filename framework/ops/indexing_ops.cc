#include "framework/ops/indexing_ops.h"

#include <algorithm>

#include "framework/base/errors.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/axis_plan.h"

namespace runnel {
namespace {

absl::Status OneHotShape(ShapeContext& c) {
  const Shape& indices = c.input(0);
  ASSIGN_OR_RETURN(const int64_t depth, c.IntScalar(1, "depth"));
  RETURN_IF_ERROR(c.RequireRank(2, 0, "on_value"));
  RETURN_IF_ERROR(c.RequireRank(3, 0, "off_value"));
  if (c.IsKnown(depth) && depth < 0) return InvalidArgument("depth %d must not be negative", depth);
  const int64_t given = c.attr("axis").integer();
  if (given < -1 || given > indices.rank())
    return InvalidArgument("axis %d is outside [-1, %d]", given, indices.rank());
  const int axis = given == -1 ? indices.rank() : static_cast<int>(given);
  c.set_output(0, indices.WithInsertedDim(axis, std::max(depth, kUnknownDim)));
  c.SetPlan(AxisPlan::Of(c.output(0), axis));
  return absl::OkStatus();
}

absl::Status WhereShape(ShapeContext& c) {
  c.set_output(0, {kUnknownDim, c.input(0).rank()});
  return absl::OkStatus();
}

absl::Status DynamicPartitionShape(ShapeContext& c) {
  if (c.num_outputs() < 1) return InvalidArgument("num_partitions must be positive");
  ASSIGN_OR_RETURN(const Shape row, RowShape(c.input(0), c.input(1), "partitions"));
  for (int i = 0; i < c.num_outputs(); ++i) c.set_output(i, row.WithInsertedDim(0, kUnknownDim));
  return absl::OkStatus();
}

absl::Status DynamicStitchShape(ShapeContext& c) {
  const int parts = c.num_inputs() / 2;
  if (parts < 1) return InvalidArgument("there is nothing to stitch");
  Shape row = Shape::UnknownRank();
  for (int i = 0; i < parts; ++i) {
    ASSIGN_OR_RETURN(const Shape own, RowShape(c.input(parts + i), c.input(i), "its indices"));
    const std::optional<Shape> unified = Unify(row, own);
    if (!unified.has_value())
      return InvalidArgument("the rows of data[%d] are %v, but earlier ones are %v", i, own, row);
    row = *unified;
  }
  c.set_output(0, row.WithInsertedDim(0, kUnknownDim));
  return absl::OkStatus();
}

absl::Status ReverseSequenceShape(ShapeContext& c) {
  const Shape& input = c.input(0);
  RETURN_IF_ERROR(c.RequireRank(1, 1, "seq_lengths"));
  const int64_t batch = c.attr("batch_dim").integer(), sequence = c.attr("seq_dim").integer();
  if (batch == sequence || std::min(batch, sequence) < 0 ||
      std::max(batch, sequence) >= input.rank()) {
    return InvalidArgument("batch_dim %d and seq_dim %d must be different axes of %v", batch,
                           sequence, input);
  }
  if (!Compatible(input.dims()[batch], c.input(1).dim(0))) {
    return InvalidArgument("seq_lengths %v must match axis %d of %v", c.input(1), batch, input);
  }
  c.set_output(0, input);
  c.SetPlan(ReverseSequencePlan{static_cast<int>(batch), static_cast<int>(sequence)});
  return absl::OkStatus();
}

absl::Status MatrixBandPartShape(ShapeContext& c) {
  const Shape& input = c.input(0);
  RETURN_IF_ERROR(c.RequireMinRank(0, 2, "input"));
  ASSIGN_OR_RETURN(const int64_t lower, c.IntScalar(1, "num_lower"));
  ASSIGN_OR_RETURN(const int64_t upper, c.IntScalar(2, "num_upper"));
  if (c.is_concrete() && (lower > input.dim(input.rank() - 2) || upper > input.back())) {
    return InvalidArgument("num_lower %d and num_upper %d exceed the matrices of %v", lower, upper,
                           input);
  }
  return SameShapeAsInput(c);
}

}  // namespace

absl::StatusOr<Shape> RowShape(const Shape& data, const Shape& ids, std::string_view role) {
  if (ids.rank() > data.rank() || !Compatible(data.Slice(0, ids.rank()), ids)) {
    return InvalidArgument("data %v must start with the shape of %s, %v", data, role, ids);
  }
  return data.From(ids.rank());
}

void DefineIndexingOps(OpRegistry& ops) {
  ops.Define("OneHot", "(indices: TI, depth: int32, on_value: T, off_value: T) -> (output: T)")
      .Attrs({"TI: integer = int64", "axis: int = -1"})
      .Shapes(OneHotShape, {1})
      .WithUnknownValues();
  ops.Define("Where", "(input: T) -> (index: int64)")
      .Attrs({"T: plain = bool"})
      .Shapes(WhereShape)
      .Widens();
  ops.Define("DynamicPartition", "(data: T, partitions: int32) -> (outputs: num_partitions * T)")
      .Shapes(DynamicPartitionShape);
  for (const char* name : {"DynamicStitch", "ParallelDynamicStitch"}) {
    ops.Define(name, "(indices: N * int32, data: N * T) -> (merged: T)").Shapes(DynamicStitchShape);
  }
  ops.Define("ReverseSequence", "(input: T, seq_lengths: Tlen) -> (output: T)")
      .Attrs({"Tlen: index = int64", "seq_dim: int", "batch_dim: int = 0"})
      .Shapes(ReverseSequenceShape);
  ops.Define("MatrixBandPart", "(input: T, num_lower: Tindex, num_upper: Tindex) -> (band: T)")
      .Attrs({"Tindex: index = int64"})
      .Shapes(MatrixBandPartShape, {1, 2})
      .WithUnknownValues();
}

}  // namespace runnel

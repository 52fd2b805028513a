#include <algorithm>
#include <optional>
#include <string>

#include "framework/base/errors.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/ragged/family.h"
#include "framework/ops/sparse/operand.h"

namespace runnel {

namespace {

// Checks a ragged tensor that is the first inputs: `levels` of splits, and then the values.
absl::Status CheckRagged(const ShapeContext& c, int levels) {
  if (levels < 1) return InvalidArgument("there must be one or more splits");
  for (int i = 0; i < levels; ++i) {
    RETURN_IF_ERROR(c.RequireRank(i, 1, "splits"));
    if (c.input(i).dim(0) == 0) return InvalidArgument("splits must not be empty");
  }
  return c.RequireMinRank(levels, 1, "the values");
}

void SetSplitOutputs(ShapeContext& c) {
  for (int i = 0; i + 1 < c.num_outputs(); ++i) c.set_output(i, {kUnknownDim});
}

absl::Status GatherShape(ShapeContext& c) {
  const int levels = c.num_inputs() - 2, result_levels = c.num_outputs() - 1;
  RETURN_IF_ERROR(CheckRagged(c, levels));
  const Shape& indices = c.input(levels + 1);
  if (result_levels != levels + indices.rank() - 1) {
    return InvalidArgument("OUTPUT_RAGGED_RANK %d does not suit %d splits and indices %v",
                           result_levels, levels, indices);
  }
  SetSplitOutputs(c);
  c.set_output(result_levels, c.input(levels).WithDim(0, kUnknownDim));
  return absl::OkStatus();
}

absl::Status RangeShape(ShapeContext& c) {
  std::optional<Shape> rows;
  for (int i = 0; i < c.num_inputs(); ++i) {
    if (c.input(i).is_scalar()) continue;
    rows = Unify(rows.value_or(Shape::OfRank(1)), c.input(i));
    if (!rows.has_value()) {
      return InvalidArgument("starts %v, limits %v and deltas %v must be scalars or equal vectors",
                             c.input(0), c.input(1), c.input(2));
    }
  }
  c.set_output(0, {AddDims(rows.has_value() ? rows->dim(0) : 1, 1)});
  c.set_output(1, {kUnknownDim});
  return absl::OkStatus();
}

// Returns the number of ragged axes.
absl::StatusOr<int> CheckPartitions(const ShapeContext& c) {
  const std::span<const std::string> kinds = c.attr("row_partition_types").strings();
  const int count = c.num_inputs() - 3;
  if (std::ssize(kinds) != count)
    return InvalidArgument("there are %d partition types for %d tensors", kinds.size(), count);
  int levels = 0;
  for (int i = 0; i < count; ++i) {
    const bool is_size = i == 0 && kinds[i] == "FIRST_DIM_SIZE";
    if (!is_size && kinds[i] != "ROW_SPLITS" && (i == 0 || kinds[i] != "VALUE_ROWIDS"))
      return InvalidArgument("partition %d cannot be of type '%s'", i, kinds[i]);
    RETURN_IF_ERROR(c.RequireRank(3 + i, is_size ? 0 : 1, kinds[i]));
    levels += is_size ? 0 : 1;
  }
  if (levels == 0) return InvalidArgument("there must be one or more partitions into rows");
  return levels;
}

// Leaves unknown the dimensions that the partitions decide.
absl::Status ToTensorShape(ShapeContext& c) {
  ASSIGN_OR_RETURN(const int levels, CheckPartitions(c));
  RETURN_IF_ERROR(c.RequireMinRank(1, 1, "values"));
  const Shape element = c.input(1).From(1);
  const std::optional<Shape> padding = Broadcast(element, c.input(2));
  if (!padding.has_value() || !Compatible(*padding, element))
    return InvalidArgument("default_value %v does not broadcast to %v", c.input(2), element);

  Ints sizes = c.value(0).ToInts();
  for (int64_t& size : sizes) size = c.IsKnown(size) ? size : kUnknownDim;
  const Shape natural = Shape::OfRank(levels + 1).Concat(element);
  std::optional<Shape> result;
  if (c.input(0).is_scalar() && sizes[0] == -1) {
    result = natural;
  } else if (c.input(0).rank() == 1 &&
             std::ranges::all_of(sizes, [](int64_t size) { return size >= -1; })) {
    result = Unify(natural, Shape(sizes));
  }
  if (!result.has_value())
    return InvalidArgument("shape %s does not suit a ragged tensor %v", FormatInts(sizes), natural);
  c.set_output(0, *result);
  return absl::OkStatus();
}

absl::Status ToSparseShape(ShapeContext& c) {
  const int levels = c.num_inputs() - 1;
  RETURN_IF_ERROR(CheckRagged(c, levels));
  const Shape& values = c.input(levels);
  SetSparseOutput(c, {.entries = values.num_elements(), .rank = levels + values.rank()});
  return absl::OkStatus();
}

absl::Status ToVariantShape(ShapeContext& c) {
  const int levels = c.num_inputs() - 1;
  if (levels > 0) RETURN_IF_ERROR(CheckRagged(c, levels));
  if (!c.attr("batched_input").boolean()) return ScalarOutputs(c);
  RETURN_IF_ERROR(c.RequireMinRank(0, 1, "a batched input"));
  c.set_output(0, {std::max(c.input(0).dim(0) - (levels > 0 ? 1 : 0), kUnknownDim)});
  return absl::OkStatus();
}

// The plan is the number of splits that each element must have.
absl::Status FromVariantShape(ShapeContext& c) {
  const int levels = c.num_outputs() - 1;
  const int inner_levels = levels == 0 ? 0 : levels - c.input(0).rank();
  const int64_t declared = c.attr("input_ragged_rank").integer();
  if (inner_levels < 0 || (declared != -1 && declared != inner_levels)) {
    return InvalidArgument(
        "input_ragged_rank %d and encoded_ragged %v cannot give a ragged rank of %d", declared,
        c.input(0), levels);
  }
  SetSplitOutputs(c);
  c.SetPlan(inner_levels);
  return absl::OkStatus();
}

absl::Status ToVariantGradientShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireRank(2, 1, "dense_values_shape"));
  ASSIGN_OR_RETURN(const Shape shape, c.ShapeValue(2, "dense_values_shape"));
  c.set_output(0, shape);
  return absl::OkStatus();
}

}  // namespace

void DefineRaggedOps(OpRegistry& ops) {
  constexpr std::string_view kSplits = "Tsplits: index = int64";
  ops.Define("RaggedGather",
             "(params_nested_splits: PARAMS_RAGGED_RANK * Tsplits, params_dense_values: Tvalues, "
             "indices: Tindices) -> (output_nested_splits: OUTPUT_RAGGED_RANK * Tsplits, "
             "output_dense_values: Tvalues)")
      .Attrs({"Tindices: index", kSplits})
      .Shapes(GatherShape);
  ops.Define("RaggedRange",
             "(starts: T, limits: T, deltas: T) -> (rt_nested_splits: Tsplits, rt_dense_values: T)")
      .Attrs({"T: real = int32", kSplits})
      .Shapes(RangeShape);
  ops.Define("RaggedTensorToTensor",
             "(shape: Tshape, values: T, default_value: T, "
             "row_partition_tensors: num_row_partition_tensors * Tindex) -> (result: T)")
      .Attrs({"Tindex: index", "Tshape: index", "row_partition_types: list(string)"})
      .Shapes(ToTensorShape, {0})
      .WithUnknownValues();
  ops.Define("RaggedTensorToSparse",
             "(rt_nested_splits: RAGGED_RANK * Tsplits, rt_dense_values: T) -> "
             "(sparse_indices: int64, sparse_values: T, sparse_dense_shape: int64)")
      .Attrs({kSplits})
      .Shapes(ToSparseShape);
  ops.Define("RaggedTensorToVariant",
             "(rt_nested_splits: RAGGED_RANK * Tsplits, rt_dense_values: Tvalues) -> "
             "(encoded_ragged: variant)")
      .Attrs({kSplits, "batched_input: bool"})
      .Shapes(ToVariantShape);
  ops.Define("RaggedTensorFromVariant",
             "(encoded_ragged: variant) -> (output_nested_splits: output_ragged_rank * Tsplits, "
             "output_dense_values: Tvalues)")
      .Attrs({kSplits, "input_ragged_rank: int"})
      .Shapes(FromVariantShape);
  ops.Define("RaggedTensorToVariantGradient",
             "(encoded_ragged_grad: variant, row_splits: Tsplits, dense_values_shape: int32) -> "
             "(dense_values_grad: Tvalues)")
      .Attrs({kSplits})
      .Shapes(ToVariantGradientShape, {2})
      .WithUnknownValues();
}

}  // namespace runnel

#include "framework/base/errors.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/sparse/family.h"
#include "framework/ops/sparse/operand.h"

namespace runnel {

namespace {

// The indices may also be a scalar or a vector, which index a vector, and a single value may be
// used for all of them.
absl::Status ToDenseShape(ShapeContext& c) {
  Shape indices = c.input(0);
  while (indices.rank() < 2) indices.Append(1);
  const Shape values = c.input(2).is_scalar() ? Shape::OfRank(1) : c.input(2);
  RETURN_IF_ERROR(SparseOperandOf(indices, values, c.input(1)).status());
  RETURN_IF_ERROR(c.RequireRank(3, 0, "default_value"));
  ASSIGN_OR_RETURN(const Shape dense, c.ShapeValue(1, "output_shape"));
  c.set_output(0, dense);
  return absl::OkStatus();
}

absl::Status ReshapeShape(ShapeContext& c) {
  ASSIGN_OR_RETURN(const SparseOperand input,
                   SparseOperandOf(c.input(0), Shape::OfRank(1), c.input(1)));
  RETURN_IF_ERROR(c.RequireRank(2, 1, "new_shape"));
  c.set_output(0, {input.entries, c.input(2).dim(0)});
  c.set_output(1, c.input(2));
  return absl::OkStatus();
}

absl::Status ReorderShape(ShapeContext& c) {
  ASSIGN_OR_RETURN(const SparseOperand input, SparseOperandAt(c, 0));
  SetSparseOutput(c, input);
  return absl::OkStatus();
}

absl::Status SetFilledShapes(ShapeContext& c) {
  c.set_output(0, c.input(0).WithDim(0, kUnknownDim));
  c.set_output(1, {kUnknownDim});
  c.set_output(2, {kUnknownDim});
  c.set_output(3, c.input(1));
  return c.RequireRank(3, 0, "default_value");
}

absl::Status FillSparseShape(ShapeContext& c) {
  ASSIGN_OR_RETURN(const SparseOperand input, SparseOperandAt(c, 0));
  if (input.rank == 0) return InvalidArgument("dense_shape must not be empty");
  return SetFilledShapes(c);
}

absl::Status FillRaggedShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireRank(0, 1, "value_rowids"));
  RETURN_IF_ERROR(c.RequireRank(2, 0, "nrows"));
  if (!Compatible(c.input(0), c.input(1)))
    return InvalidArgument("values %v must match value_rowids %v", c.input(1), c.input(0));
  return SetFilledShapes(c);
}

absl::Status FillGradShape(ShapeContext& c) {
  c.set_output(0, c.input(0));
  c.set_output(1, {});
  RETURN_IF_ERROR(c.RequireRank(0, 1, "reverse_index_map"));
  return c.RequireRank(1, 1, "grad_values");
}

absl::Status SliceShape(ShapeContext& c) {
  ASSIGN_OR_RETURN(const SparseOperand input, SparseOperandAt(c, 0));
  if (!Compatible(c.input(3), {input.rank}) || !Compatible(c.input(4), {input.rank})) {
    return InvalidArgument("start %v and size %v must have an element for each of %d axes",
                           c.input(3), c.input(4), input.rank);
  }
  SetSparseOutput(c, {.rank = input.rank});
  return absl::OkStatus();
}

absl::Status SliceGradShape(ShapeContext& c) {
  RETURN_IF_ERROR(SparseOperandOf(c.input(3), c.input(0), c.input(2)).status());
  ASSIGN_OR_RETURN(const SparseOperand input,
                   SparseOperandOf(c.input(1), Shape::OfRank(1), c.input(2)));
  c.set_output(0, {input.entries});
  return absl::OkStatus();
}

absl::Status SplitShape(ShapeContext& c) {
  const int parts = c.num_outputs() / 3;
  if (parts < 1) return InvalidArgument("num_split must be positive");
  RETURN_IF_ERROR(c.RequireRank(0, 0, "split_dim"));
  ASSIGN_OR_RETURN(const SparseOperand input, SparseOperandAt(c, 1));
  for (int i = 0; i < parts; ++i) SetSparseOutput(c, {.rank = input.rank}, i, parts);
  return absl::OkStatus();
}

absl::Status ConcatShape(ShapeContext& c) {
  const int parts = c.num_inputs() / 3;
  if (parts < 2) return InvalidArgument("there must be two or more tensors to concatenate");
  SparseOperand result = {.entries = 0};
  for (int i = 0; i < parts; ++i) {
    ASSIGN_OR_RETURN(const SparseOperand part, SparseOperandAt(c, i, parts));
    ASSIGN_OR_RETURN(result.rank, CommonRank(result.rank, part.rank));
    result.entries = AddDims(result.entries, part.entries);
  }
  SetSparseOutput(c, result);
  return absl::OkStatus();
}

}  // namespace

void DefineSparseLayoutOps(OpRegistry& ops) {
  ops.Define("SparseToDense",
             "(sparse_indices: Tindices, output_shape: Tindices, sparse_values: T, "
             "default_value: T) -> (dense: T)")
      .Attrs({"Tindices: index", "validate_indices: bool = true"})
      .Shapes(ToDenseShape, {1})
      .WithUnknownValues();
  ops.Define("SparseReshape",
             "(input_indices: int64, input_shape: int64, new_shape: int64) -> "
             "(output_indices: int64, output_shape: int64)")
      .Shapes(ReshapeShape);
  ops.Define("SparseReorder",
             "(input_indices: int64, input_values: T, input_shape: int64) -> "
             "(output_indices: int64, output_values: T)")
      .Shapes(ReorderShape);
  ops.Define("SparseFillEmptyRows",
             "(indices: int64, values: T, dense_shape: int64, default_value: T) -> "
             "(output_indices: int64, output_values: T, empty_row_indicator: bool, "
             "reverse_index_map: int64)")
      .Shapes(FillSparseShape);
  ops.Define("RaggedFillEmptyRows",
             "(value_rowids: int64, values: T, nrows: int64, default_value: T) -> "
             "(output_value_rowids: int64, output_values: T, empty_row_indicator: bool, "
             "reverse_index_map: int64)")
      .Shapes(FillRaggedShape);
  for (const char* name : {"SparseFillEmptyRowsGrad", "RaggedFillEmptyRowsGrad"}) {
    ops.Define(name,
               "(reverse_index_map: int64, grad_values: T) -> (d_values: T, d_default_value: T)")
        .Shapes(FillGradShape);
  }
  ops.Define("SparseSlice",
             "(indices: int64, values: T, shape: int64, start: int64, size: int64) -> "
             "(output_indices: int64, output_values: T, output_shape: int64)")
      .Shapes(SliceShape);
  ops.Define("SparseSliceGrad",
             "(backprop_val_grad: T, input_indices: int64, input_start: int64, "
             "output_indices: int64) -> (val_grad: T)")
      .Attrs({"T: numeric"})
      .Shapes(SliceGradShape);
  ops.Define("SparseSplit",
             "(split_dim: int64, indices: int64, values: T, shape: int64) -> "
             "(output_indices: num_split * int64, output_values: num_split * T, "
             "output_shape: num_split * int64)")
      .Shapes(SplitShape);
  ops.Define("SparseConcat",
             "(indices: N * int64, values: N * T, shapes: N * int64) -> "
             "(output_indices: int64, output_values: T, output_shape: int64)")
      .Attrs({"concat_dim: int"})
      .Shapes(ConcatShape);
}

}  // namespace runnel

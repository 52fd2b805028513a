#include <algorithm>

#include "absl/strings/str_cat.h"
#include "framework/base/errors.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/grouping/family.h"
#include "framework/ops/sparse/operand.h"

namespace runnel {

namespace {

// The weights are the last input. An empty tensor stands for ones.
absl::Status CheckWeights(const ShapeContext& c, const Shape& values) {
  const Shape& weights = c.input(c.num_inputs() - 1);
  if (Compatible(weights.num_elements(), 0) || Compatible(weights, values)) return absl::OkStatus();
  return InvalidArgument("weights %v must be empty or match the values %v", weights, values);
}

// Each of these checks the values to count, and gives the shape of their batch: [] or [rows].
using BatchShape = absl::StatusOr<Shape> (*)(const ShapeContext&);

absl::StatusOr<Shape> DenseBatch(const ShapeContext& c) {
  const Shape& values = c.input(0);
  if (values.rank() > 2) return InvalidArgument("the values %v must have rank 2 or less", values);
  RETURN_IF_ERROR(CheckWeights(c, values));
  return values.Slice(0, values.rank() / 2);
}

absl::StatusOr<Shape> SparseBatch(const ShapeContext& c) {
  ASSIGN_OR_RETURN(const SparseOperand sparse, SparseOperandAt(c, 0));
  RETURN_IF_ERROR(CheckWeights(c, c.input(1)));
  if (sparse.rank == 0) return InvalidArgument("dense_shape must not be empty");
  if (sparse.rank == kUnknownDim) return Shape::UnknownRank();
  return Shape::OfRank(sparse.rank == 1 ? 0 : 1);
}

absl::StatusOr<Shape> RaggedBatch(const ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireRank(0, 1, "splits"));
  RETURN_IF_ERROR(CheckWeights(c, c.input(1)));
  const int64_t splits = c.input(0).dim(0);
  if (splits == 0) return InvalidArgument("splits must not be empty");
  return Shape{std::max(splits - 1, kUnknownDim)};
}

void DefineBincount(OpRegistry& ops, std::string_view name, std::string_view inputs,
                    BatchShape batch_shape) {
  const auto shape = [batch_shape](ShapeContext& c) -> absl::Status {
    RETURN_IF_ERROR(c.RequireRank(c.num_inputs() - 2, 0, "size"));
    ASSIGN_OR_RETURN(const Shape bins, c.ShapeValue(c.num_inputs() - 2, "size"));
    ASSIGN_OR_RETURN(const Shape batch, batch_shape(c));
    if (batch.has_rank()) c.set_output(0, batch.Concat(bins));
    return absl::OkStatus();
  };
  ops.Define(name, absl::StrCat("(", inputs, ", size: Tidx, weights: T) -> (output: T)"))
      .Attrs({"Tidx: index", "T: real", "binary_output: bool = false"})
      .Shapes(shape, {-2})
      .WithUnknownValues();
}

absl::Status BincountShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireRank(1, 0, "size"));
  ASSIGN_OR_RETURN(const Shape bins, c.ShapeValue(1, "size"));
  c.set_output(0, bins);
  const int64_t weights = c.input(2).num_elements();
  if (weights == 0 || Compatible(weights, c.input(0).num_elements())) return absl::OkStatus();
  return InvalidArgument("weights %v must be empty or match arr %v", c.input(2), c.input(0));
}

void DefineSparseCount(OpRegistry& ops, std::string_view name, std::string_view inputs,
                       BatchShape batch_shape) {
  const auto shape = [batch_shape](ShapeContext& c) -> absl::Status {
    RETURN_IF_ERROR(c.RequireMinRank(0, 1, "the first input"));
    ASSIGN_OR_RETURN(const Shape batch, batch_shape(c));
    SetSparseOutput(c, {.rank = batch.has_rank() ? batch.rank() + 1 : kUnknownDim});
    return absl::OkStatus();
  };
  ops.Define(name, absl::StrCat("(", inputs,
                                ", weights: output_type) -> (output_indices: int64, "
                                "output_values: output_type, output_dense_shape: int64)"))
      .Attrs({"T: index", "output_type: real", "minlength: int = -1", "maxlength: int = -1",
              "binary_output: bool"})
      .Shapes(shape);
}

absl::Status HistogramShape(ShapeContext& c) {
  if (!Compatible(c.input(1), {2}))
    return InvalidArgument("value_range must have shape [2], not %v", c.input(1));
  ASSIGN_OR_RETURN(const int64_t bins, c.IntScalar(2, "nbins"));
  if (c.IsKnown(bins) && bins < 1) return InvalidArgument("nbins %d must be positive", bins);
  c.set_output(0, {std::max(bins, kUnknownDim)});
  return absl::OkStatus();
}

}  // namespace

void DefineCountOps(OpRegistry& ops) {
  ops.Define("Bincount", "(arr: int32, size: int32, weights: T) -> (bins: T)")
      .Attrs({"T: real"})
      .Shapes(BincountShape, {1})
      .WithUnknownValues();
  DefineBincount(ops, "DenseBincount", "input: Tidx", DenseBatch);
  DefineBincount(ops, "SparseBincount", "indices: int64, values: Tidx, dense_shape: int64",
                 SparseBatch);
  DefineBincount(ops, "RaggedBincount", "splits: int64, values: Tidx", RaggedBatch);
  DefineSparseCount(ops, "DenseCountSparseOutput", "values: T", DenseBatch);
  DefineSparseCount(ops, "SparseCountSparseOutput", "indices: int64, values: T, dense_shape: int64",
                    SparseBatch);
  DefineSparseCount(ops, "RaggedCountSparseOutput", "splits: int64, values: T", RaggedBatch);
  ops.Define("HistogramFixedWidth", "(values: T, value_range: T, nbins: int32) -> (out: dtype)")
      .Attrs({"T: real", "dtype: index = int32"})
      .Shapes(HistogramShape, {2})
      .WithUnknownValues();
}

}  // namespace runnel

#include "framework/ops/forests/family.h"

#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "framework/base/errors.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/named_resources.h"

namespace runnel {

namespace {

constexpr std::string_view kFeatures =
    "(numerical_features: float32, boolean_features: float32, categorical_int_features: int32, "
    "categorical_set_int_features_values: int32, "
    "categorical_set_int_features_row_splits_dim_1: int64, "
    "categorical_set_int_features_row_splits_dim_2: int64";

// An exporter gives no rows at all for a kind of feature that the model lacks.
absl::StatusOr<int64_t> BatchSize(const ShapeContext& c) {
  constexpr int kMatrices = 3, kExampleSplits = 5;
  for (int i = 0; i < kMatrices; ++i) RETURN_IF_ERROR(c.RequireRank(i, 2, "a matrix of features"));
  for (int i = kMatrices; i <= kExampleSplits; ++i)
    RETURN_IF_ERROR(c.RequireRank(i, 1, "a part of the ragged sets"));
  const int64_t splits = c.input(kExampleSplits).dim(0);
  int64_t batch = 0;
  for (const int64_t rows : {c.input(0).dim(0), c.input(1).dim(0), c.input(2).dim(0),
                             splits > 0 ? splits - 1 : splits}) {
    if (rows > 0 && batch > 0 && rows != batch)
      return InvalidArgument("the features have both %d and %d examples", batch, rows);
    if (rows != 0 && batch <= 0) batch = rows;
  }
  return batch;
}

absl::Status PredictionsShape(ShapeContext& c) {
  ASSIGN_OR_RETURN(const int64_t batch, BatchSize(c));
  const int64_t columns = c.attr("dense_output_dim").integer();
  if (columns < 1) return InvalidArgument("dense_output_dim is %d, but must be positive", columns);
  c.set_output(0, {batch, columns});
  c.set_output(1, {columns});
  return absl::OkStatus();
}

absl::Status LeavesShape(ShapeContext& c) {
  ASSIGN_OR_RETURN(const int64_t batch, BatchSize(c));
  c.set_output(0, {batch, kUnknownDim});
  return absl::OkStatus();
}

absl::Status LoadShape(ShapeContext& c) {
  const Shape& path = c.input(c.num_inputs() - 1);
  if (!Compatible(path.num_elements(), 1))
    return InvalidArgument("path %v must have one element", path);
  for (const std::string& type : c.attr("output_types").strings()) {
    if (type != "LEAVES") return InvalidArgument("output type '%s' is not LEAVES", type);
  }
  return absl::OkStatus();
}

}  // namespace

void DefineForestsFamily(OpRegistry& ops) {
  constexpr std::string_view kIdentifier = "model_identifier: string",
                             kColumns = "dense_output_dim: int",
                             kHandle = ", model_handle: resource",
                             kPredictions =
                                 ") -> (dense_predictions: float32, "
                                 "dense_col_representation: string)";
  ops.Define("SimpleMLCreateModelResource", "() -> (model_handle: resource)")
      .Attrs({"container: string = ''", "shared_name: string = ''"})
      .Shapes(ScalarOutputs)
      .Stateful(Effect::kReads)
      .ComposedBy(NameResource);
  ops.Define("SimpleMLLoadModelFromPath", "(path: string) -> ()")
      .Attrs({kIdentifier})
      .Shapes(LoadShape)
      .Stateful(Effect::kWrites);
  ops.Define("SimpleMLLoadModelFromPathWithHandle", "(model_handle: resource, path: string) -> ()")
      .Attrs({"output_types: list(string) = []", "file_prefix: string = ''",
              "allow_slow_inference: bool = true"})
      .Shapes(LoadShape)
      .Stateful(Effect::kWrites);
  ops.Define("SimpleMLInferenceOp", absl::StrCat(kFeatures, kPredictions))
      .Attrs({kIdentifier, kColumns})
      .Shapes(PredictionsShape)
      .Stateful(Effect::kReads);
  ops.Define("SimpleMLInferenceOpWithHandle", absl::StrCat(kFeatures, kHandle, kPredictions))
      .Attrs({kColumns})
      .Shapes(PredictionsShape)
      .Stateful(Effect::kReads);
  ops.Define("SimpleMLInferenceLeafIndexOpWithHandle",
             absl::StrCat(kFeatures, kHandle, ") -> (leaves: int32)"))
      .Shapes(LeavesShape)
      .Stateful(Effect::kReads);
}

}  // namespace runnel

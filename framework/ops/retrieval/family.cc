#include "framework/ops/retrieval/family.h"

#include <string_view>

#include "absl/strings/str_cat.h"
#include "framework/base/errors.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/named_resources.h"

namespace runnel {

namespace {

absl::Status CreateShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireRank(0, 2, "x"));
  RETURN_IF_ERROR(c.RequireRank(1, 0, "scann_config"));
  RETURN_IF_ERROR(c.RequireRank(2, 0, "training_threads"));
  return ScalarOutputs(c);
}

// How many neighbors there are depends on how many points lie in the leaves that are searched.
template <int kRank>
absl::Status SearchShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireRank(1, kRank, "queries"));
  for (int i = 2; i < c.num_inputs(); ++i) RETURN_IF_ERROR(c.RequireRank(i, 0, "a setting"));
  for (const int output : {0, 1}) c.set_output(output, c.input(1).WithDim(kRank - 1, kUnknownDim));
  return absl::OkStatus();
}

void MakesSearcher(OpDef& op) {
  op.Attrs({"container: string = ''", "shared_name: string = ''"})
      .Stateful(Effect::kReads)
      .ComposedBy(NameResource);
}

}  // namespace

void DefineRetrievalFamily(OpRegistry& ops) {
  constexpr std::string_view
      kParts =
          "scann_config: string, serialized_partitioner: string, datapoint_to_token: int32, "
          "ah_codebook: string, hashed_dataset: uint8, int8_dataset: int8, "
          "int8_multipliers: float32, dp_norms: float32",
      kSearch =
          "(scann_handle: resource, queries: float32, final_num_neighbors: int32, "
          "pre_reordering_num_neighbors: int32, leaves_to_search: int32";
  MakesSearcher(ops.Define("Scann>ScannCreateSearcher",
                           "(x: float32, scann_config: string, training_threads: int32) -> "
                           "(searcher_handle: resource)")
                    .Shapes(CreateShape));
  MakesSearcher(ops.Define("Scann>TensorsToScann", absl::StrCat("(x: float32, ", kParts,
                                                                ") -> (searcher_handle: resource)"))
                    .Shapes(ScalarOutputs)
                    .WithUnknownRanks());
  ops.Define("Scann>ScannToTensors",
             absl::StrCat("(scann_handle: resource) -> (", kParts, ", dataset: float32)"))
      .Stateful(Effect::kReads);
  ops.Define("Scann>ScannSearch", absl::StrCat(kSearch, ") -> (index: int32, distance: float32)"))
      .Shapes(SearchShape<1>)
      .Stateful(Effect::kReads);
  ops.Define("Scann>ScannSearchBatched",
             absl::StrCat(kSearch, ", parallel: bool) -> (indices: int32, distances: float32)"))
      .Shapes(SearchShape<2>)
      .Stateful(Effect::kReads);
}

}  // namespace runnel

#include "common_runtime/formats/saved_model.h"

#include <filesystem>

#include "common_runtime/loader.h"
#include "framework/ops/standard_ops.h"
#include "testing/expect.h"
#include "testing/graph_text.h"
#include "testing/model_files.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

using Tags = std::vector<std::string>;

absl::StatusOr<MetaGraph> ReadText(std::string_view text,
                                   const std::optional<Tags>& tags = std::nullopt) {
  const std::string folder = NewFolder();
  WriteTestFile(folder + "/saved_model.pbtxt", text);
  return ReadSavedModel(folder, tags);
}

// The value of `tensor` once the model has been loaded, or the error.
std::string LoadAndFetch(const std::string& folder, std::string_view tensor) {
  const MetaGraph meta = ReadSavedModel(folder, std::nullopt).value();
  const auto graph = std::make_shared<ModelGraph>(StandardOps());
  EXPECT_OK(graph->Import(meta.graph));
  const auto session = OpenSavedModel(graph, meta, {.device = &TestDevice()});
  if (!session.ok()) return OutcomeText(session);
  const Edge fetch = graph->FindTensor(tensor).value();
  Tensor value;
  const absl::Status status = (*session)->Run({.fetches = {&fetch, 1}}, {}, {&value, 1});
  return status.ok() ? PrintTensor(value) : status.ToString();
}

TEST(SavedModelTest, ChoosesAGraphByItsWholeSetOfTags) {
  constexpr std::string_view kModel = R"(
    meta_graphs { meta_info_def { tags: ["serve", "gpu"] } }
    meta_graphs { meta_info_def { tags: "serve" } })";
  EXPECT_EQ(ReadText(kModel)->tags, Tags{"serve"});
  EXPECT_EQ(ReadText(kModel, Tags{"gpu", "serve"})->tags, (Tags{"serve", "gpu"}));
  EXPECT_ERROR(ReadText(kModel, Tags{"gpu"}), NotFound,
               "no graph has the tags {gpu}; the model has {serve, gpu} and {serve}");
  EXPECT_EQ(ReadText("meta_graphs { meta_info_def { tags: 'train' } }")->tags, Tags{"train"});
}

TEST(SavedModelTest, ListsTheComponentsOfSparseAndRaggedTensors) {
  const MetaGraph meta = ReadText(R"(meta_graphs { signature_def { key: "s" value {
    inputs { key: "x" value { dtype: DT_FLOAT coo_sparse { values_tensor_name: "v:0" indices_tensor_name: "i:0" dense_shape_tensor_name: "d:0" } } }
    outputs { key: "y" value { composite_tensor { components { name: "a:0" } components { name: "b:1" dtype: DT_INT64_REF } } } } } } })")
                             .value();
  const Signature& signature = meta.signatures.at("s");
  EXPECT_EQ(signature.inputs.size(), 3);
  EXPECT_EQ(signature.inputs.at("x/indices").tensor, "i:0");
  EXPECT_EQ(signature.inputs.at("x/values").dtype, DataType::kFloat32);
  EXPECT_EQ(signature.outputs.at("y/1").tensor, "b:1");
  EXPECT_EQ(signature.outputs.at("y/1").dtype, DataType::kInt64);
}

TEST(SavedModelTest, RestoresTheVariables) {
  const std::string folder = WriteExampleModel();
  EXPECT_EQ(LoadAndFetch(folder, "weights"), "float32[2,2]{1 2 3 4}");
  WriteCheckpoint(folder + "/variables/variables", "w", "int32[]{1}");
  EXPECT_ERROR(
      LoadAndFetch(folder, "weights"), InvalidArgument,
      "restoring the variables: node 'saved' (RestoreV2): the checkpoint has int32 for 'w'");
  std::filesystem::remove_all(folder + "/variables");
  EXPECT_ERROR(LoadAndFetch(folder, "weights"), FailedPrecondition, "'w' is uninitialized");
}

TEST(SavedModelTest, RunsTheInitOpWithTheAssetsWhereTheyAreNow) {
  for (const std::string init :
       {"signature_def { key: '__saved_model_init_op' value { outputs { key: "
        "'__saved_model_init_op' value { name: 'init' } } } }",
        "collection_def { key: 'saved_model_main_op' value { node_list { value: 'init' } } }",
        "collection_def { key: 'legacy_init_op' value { node_list { value: 'init' } } }"}) {
    const std::string folder = NewFolder();
    WriteSavedModel(
        folder, R"(
      path = Const string[]{/stale/words.txt}
      v = VarHandleOp dtype=string shape=[]
      init = AssignVariableOp(v, path)
      seen = ReadVariableOp(v) dtype=string
      return)",
        init + "asset_file_def { tensor_info { name: 'path:0' } filename: 'words.txt' }");
    EXPECT_EQ(LoadAndFetch(folder, "seen"), "string[]{\"" + folder + "/assets/words.txt\"}");
    EXPECT_TRUE(ReadSavedModel(folder, std::nullopt)->signatures.empty());
  }
}

TEST(SavedModelTest, FindsAssetsInAnOldTextModelsCollection) {
  const MetaGraph meta =
      ReadText(
          R"(meta_graphs { collection_def { key: "saved_model_assets" value { any_list { value {
    [type.googleapis.com/tensorflow.AssetFileDef] { tensor_info { name: "path:0" } filename: "a.txt" } } } } } })")
          .value();
  EXPECT_EQ(meta.assets.at(0).tensor, "path:0");
  EXPECT_CONTAINS(meta.assets.at(0).path, "/assets/a.txt");
}

TEST(SavedModelTest, RefusesAnAssetOutsideItsFolder) {
  EXPECT_ERROR(ReadText("meta_graphs { asset_file_def { filename: 'a/../../b' } }"),
               InvalidArgument, "outside the model's folder");
}

TEST(SavedModelTest, PointsToTheFolderThatWasMeant) {
  const std::string folder = NewFolder();
  EXPECT_ERROR(ReadSavedModel(folder + "/absent", std::nullopt), NotFound,
               "there is no SavedModel folder");
  EXPECT_ERROR(ReadSavedModel(folder, std::nullopt), NotFound, "model.export(folder)");
  WriteSavedModel(folder + "/7", "return", "");
  EXPECT_ERROR(ReadSavedModel(folder, std::nullopt), NotFound, "/7' does; name that folder");
}

}  // namespace

}  // namespace runnel

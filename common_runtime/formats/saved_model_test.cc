#include "common_runtime/formats/saved_model.h"

#include <filesystem>

#include "absl/strings/escaping.h"
#include "common_runtime/formats/checkpoint_writer.h"
#include "common_runtime/loading/loader.h"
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

TEST(SavedModelTest, FollowsLinksIntoACacheOnlyForItsOwnFiles) {
  namespace fs = std::filesystem;
  const std::string root = NewFolder(), folder = root + "/model";
  WriteSavedModel(root + "/cache/a1", R"(
    path = Const string[]{stale}
    words = ReadFile(path)
    v = VarHandleOp dtype=string shape=[]
    init = AssignVariableOp(v, words)
    seen = ReadVariableOp(v) dtype=string
    named = Const string[]{)" + folder + R"(/assets/other}
    stolen = ReadFile(named)
    return)",
                  "asset_file_def { tensor_info { name: 'path:0' } filename: 'words' }"
                  "collection_def { key: 'legacy_init_op' value { node_list { value: 'init' } } }");
  fs::create_directories(folder + "/assets");
  fs::create_symlink("../cache/a1/saved_model.pb", folder + "/saved_model.pb");
  fs::create_symlink(WriteTestFile(root + "/cache/b2/object", "apple"), folder + "/assets/words");
  fs::create_symlink(WriteTestFile(root + "/cache/c3/object", "pear"), folder + "/assets/other");
  EXPECT_EQ(LoadAndFetch("file://" + folder, "seen"), R"(string[]{"apple"})");
  EXPECT_ERROR(LoadAndFetch(folder, "stolen"), PermissionDenied, "which is a link to");
  fs::remove(folder + "/assets/words");
  fs::create_symlink(WriteTestFile(root + "/private/key", "secret"), folder + "/assets/words");
  EXPECT_ERROR(LoadAndFetch(folder, "seen"), PermissionDenied, "which is a link to");
}

TEST(SavedModelTest, LoadsBesideAVariableOfADataTypeThatRunnelLacks) {
  const std::string folder = NewFolder();
  // The odd variables are float8, whose number is 24. Their values are never looked for.
  WriteTestFile(folder + "/saved_model.pbtxt", R"(meta_graphs {
    saver_def { filename_tensor_name: "prefix:0" restore_op_name: "restore" }
    graph_def {
      node { name: "prefix" op: "Placeholder" attr { key: "dtype" value { type: DT_STRING } } }
      node { name: "keys" op: "Const" attr { key: "dtype" value { type: DT_STRING } } attr { key: "value" value {
             tensor { dtype: DT_STRING tensor_shape { dim { size: 3 } } string_val: ["new", "w", "old"] } } } }
      node { name: "slices" op: "Const" attr { key: "dtype" value { type: DT_STRING } } attr { key: "value" value {
             tensor { dtype: DT_STRING tensor_shape { dim { size: 3 } } } } } }
      node { name: "saved" op: "RestoreV2" input: ["prefix", "keys", "slices"]
             attr { key: "dtypes" value { list { type: [24, 3, 24] } } } }
      node { name: "new" op: "VarHandleOp" attr { key: "dtype" value { type: 24 } } attr { key: "shape" value { shape {} } } }
      node { name: "value" op: "Identity" input: "saved" attr { key: "T" value { type: 24 } } }
      node { name: "a" op: "AssignVariableOp" input: ["new", "value"] attr { key: "dtype" value { type: 24 } } }
      node { name: "read" op: "ReadVariableOp" input: "new" attr { key: "dtype" value { type: 24 } } }
      node { name: "w" op: "VariableV2" attr { key: "dtype" value { type: 3 } } attr { key: "shape" value { shape {} } } }
      node { name: "b" op: "Assign" input: ["w", "saved:1"] attr { key: "T" value { type: 3 } } }
      node { name: "old" op: "VariableV2" attr { key: "dtype" value { type: 24 } } attr { key: "shape" value { shape {} } } }
      node { name: "c" op: "Assign" input: ["old", "saved:2"] attr { key: "T" value { type: 24 } } }
      node { name: "restore" op: "NoOp" input: ["^a", "^b", "^c"] } } })");
  WriteCheckpoint(folder + "/variables/variables", "w", "int32[]{7}");
  EXPECT_EQ(LoadAndFetch(folder, "w"), "int32[]{7}");
  EXPECT_ERROR(LoadAndFetch(folder, "read"), Unimplemented, "node 'read'");
}

// A field of a binary message that holds a short string or message.
std::string Field(int number, const std::string& bytes) {
  return std::string{static_cast<char>(number << 3 | 2), static_cast<char>(bytes.size())} + bytes;
}

std::string Collection(const std::string& name, const std::vector<std::string>& messages) {
  std::string text = "collection_def { key: '" + name + "' value { bytes_list { ";
  for (const std::string& message : messages) text += "value: '" + absl::CEscape(message) + "' ";
  return text + "} } }";
}

TEST(SavedModelTest, RestoresAndInitializesAHubModuleAsPythonDoes) {
  const std::string folder = NewFolder();
  // `part` is the last two of the three elements of `rows`.
  const std::string slice = Field(1, "rows") + Field(2, "\3") + Field(3, "\1") + Field(4, "\2");
  WriteSavedModel(
      folder, R"(
    w = VariableV2 dtype=int32 shape=[]
    part = VarHandleOp dtype=int32 shape=[2] shared_name=other
    rows = ReadVariableOp(part) dtype=int32
    local = VariableV2 dtype=int32 shape=[]
    start = Assign(local, w)
    keys = Const int32[1]{5}
    table = HashTableV2 key_dtype=int32 value_dtype=int32
    fill = LookupTableImportV2(table, keys, keys)
    found = LookupTableFindV2(table, local, local)
    y = Mul(rows, found)
    return)",
      Collection("variables", {Field(1, "w:0"), Field(1, "part:0") + Field(4, slice)}) +
          Collection("local_variables", {Field(1, "local:0") + Field(2, "start")}) +
          "collection_def { key: 'table_initializer' value { node_list { value: 'fill' } } }");
  WriteTestFile(folder + "/tfhub_module.pb", "");
  CheckpointWriter writer;
  ASSERT_OK(writer.Add("w", Tensor::Scalar(5)));
  ASSERT_OK(writer.Add("rows", ParseTensor("int32[3]{1,2,3}")));
  ASSERT_OK(writer.Write(folder + "/variables/variables"));
  EXPECT_EQ(LoadAndFetch(folder, "y"), "int32[2]{10 15}");
  EXPECT_EQ(ReadText("meta_graphs { meta_info_def { tags: 'train' } } meta_graphs {}")->tags,
            Tags{});
}

TEST(SavedModelTest, VariablesThatAreSavedEqualShareMemoryUntilOneIsWritten) {
  const std::string folder = NewFolder();
  WriteSavedModel(folder, R"(
    a = VarHandleOp dtype=int32 shape=[9000] shared_name=a
    b = VarHandleOp dtype=int32 shape=[9000] shared_name=b
    return)",
                  Collection("variables", {Field(1, "a:0"), Field(1, "b:0")}));
  CheckpointWriter writer;
  for (const char* name : {"a", "b"}) ASSERT_OK(writer.Add(name, ParseTensor("int32[9000]{1,2}")));
  ASSERT_OK(writer.Write(folder + "/variables/variables"));
  const MetaGraph meta = ReadSavedModel(folder, std::nullopt).value();
  const auto graph = std::make_shared<ModelGraph>(StandardOps());
  ASSERT_OK(graph->Import(meta.graph));
  const auto session = OpenSavedModel(graph, meta, {.device = &TestDevice()}).value();
  const auto a = session->variables().FindOrCreate("", "a"),
             b = session->variables().FindOrCreate("", "b");
  EXPECT_EQ(a->Read()->data(), b->Read()->data());

  ASSERT_OK(a->Modify(DataType::kInt32, [](Tensor& value) {
    Clear(value);
    return absl::OkStatus();
  }));
  EXPECT_EQ(a->Read()->IntAt(1), 0);
  EXPECT_EQ(b->Read()->IntAt(1), 2);
}

TEST(SavedModelTest, LeavesToTheHostTheTablesOfAGraphThatIsNoHubModule) {
  const std::string folder = NewFolder();
  WriteSavedModel(
      folder, R"(
    keys = Const int32[1]{5}
    table = HashTableV2 key_dtype=int32 value_dtype=int32
    fill = LookupTableImportV2(table, keys, keys)
    missing = Const int32[]{0}
    y = LookupTableFindV2(table, keys, missing)
    return)",
      "collection_def { key: 'table_initializer' value { node_list { value: 'fill' } } }");
  EXPECT_CONTAINS(LoadAndFetch(folder, "y"), "FAILED_PRECONDITION");
}

TEST(SavedModelTest, RestoresACapturedVariableThatTheSaverPassesOver) {
  const std::string folder = NewFolder();
  WriteSavedModel(folder, R"(
    function serve
      x = Arg int32
      v = Arg resource
      w = ReadVariableOp(v) dtype=int32
      y = Mul(x, w)
    return y
    x = Const int32[]{3}
    kernel = VarHandleOp dtype=int32 shape=[2]
    y = StatefulPartitionedCall(x, kernel) f=serve
    copy = VarHandleOp dtype=int32 shape=[2]
    prefix = Const string[]{stale}
    names = Const string[1]{key}
    slices = Const string[1]{}
    saved = RestoreV2(prefix, names, slices) dtypes=[int32]
    restore = AssignVariableOp(copy, saved)
    return)",
                  R"(
    saver_def { filename_tensor_name: "prefix:0" restore_op_name: "restore" }
    object_graph_def {
      nodes { children { node_id: 2 local_name: "kernel" } } nodes {} nodes {}
      concrete_functions { key: "serve" value { bound_inputs: 2 } } })");
  // The checkpoint has the same child under another number.
  const auto write_checkpoint = [&](char child) {
    const std::string objects =
        Field(1, Field(1, std::string{'\x08', child} + Field(2, "kernel"))) +
        Field(1, Field(2, Field(1, "VARIABLE_VALUE") + Field(3, "key")));
    CheckpointWriter writer;
    ASSERT_OK(writer.Add("key", ParseTensor("int32[2]{1,2}")));
    ASSERT_OK(writer.Add(std::string(ObjectGraph::kCheckpointKey), Tensor::Scalar(objects)));
    ASSERT_OK(writer.Write(folder + "/variables/variables"));
  };
  write_checkpoint(1);
  EXPECT_EQ(LoadAndFetch(folder, "y"), "int32[2]{3 6}");
  write_checkpoint(9);
  EXPECT_ERROR(LoadAndFetch(folder, "y"), DataLoss, "an object that it does not describe");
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

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "testing/expect.h"
#include "testing/forest_files.h"
#include "testing/graph_text.h"
#include "testing/model_files.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

constexpr std::string_view kBoosted = "GRADIENT_BOOSTED_TREES", kRandom = "RANDOM_FOREST";

// Three examples, of which the last has only missing values.
struct Batch {
  std::vector<std::string> List() const {
    return {numerical, boolean, categorical, items, sets, rows};
  }

  std::string numerical = "float32[3,3]{0,0,0.5, 2,2,1, nan}", boolean = "float32[3,1]{0,1,nan}",
              categorical = "int32[3,3]{1,1,1, 77,70,999999999, -1}", items = "int32[3]{3,40,-1}",
              sets = "int64[4]{0,0,2,3}", rows = "int64[4]{0,1,2,3}";
};

std::string Write(const ForestFiles& files, const std::string& prefix = "m_") {
  const std::string folder = NewFolder();
  for (const auto& [name, bytes] : files)
    WriteTestFile(absl::StrCat(folder, "/", prefix, name), bytes);
  return folder;
}

// `body` has a node `load`, and returns what it makes of the six tensors of features.
TestModel Model(const std::string& folder, std::string_view body) {
  return TestModel(absl::StrCat(R"(n = Arg float32
                                   b = Arg float32
                                   c = Arg int32
                                   v = Arg int32
                                   s = Arg int64
                                   r = Arg int64
                                   handle = SimpleMLCreateModelResource
                                   path = Const string[]{)",
                                folder, "}\n", body),
                   {.files = {.model_folder = folder}});
}

TestModel Predictor(const std::string& folder, int columns, std::string_view results = "y") {
  return Model(
      folder,
      absl::StrCat("load = SimpleMLLoadModelFromPathWithHandle(handle, path) file_prefix=m_\n"
                   "y = SimpleMLInferenceOpWithHandle(n, b, c, v, s, r, handle) ",
                   "dense_output_dim=", columns, "\nreturn ", results));
}

std::string Predict(const ForestFiles& files, int columns = 1, const Batch& batch = {},
                    std::string_view results = "y") {
  TestModel model = Predictor(Write(files), columns, results);
  const absl::Status status = model.RunTarget("load");
  return status.ok() ? model.Call(batch.List()) : status.ToString();
}

void ExpectNear(const std::string& got, std::string_view want) {
  ASSERT_TRUE(got.starts_with("float32")) << got;
  std::string with_commas = got;
  std::ranges::replace(with_commas, ' ', ',');
  EXPECT_EQ(Difference(ParseTensor(with_commas), ParseTensor(want)), "");
}

std::string Value(float value) { return absl::StrCat("regressor { value: ", value, " }"); }

// One tree, which gives 1 where the condition holds.
ForestFiles Stump(std::string_view condition) {
  return MakeForestFiles({kRandom,
                          "task: 2",
                          "trees: 1",
                          {absl::StrCat("condition {", condition, "}"), Value(0), Value(1)}});
}

// It holds for the second example and the third.
constexpr char kSplit[] =
    "condition { column: 2 if_missing: true test { higher { threshold: 1 } } }";

TEST(ForestTest, TestsEachKindOfFeature) {
  for (const auto [column, test] : std::initializer_list<std::pair<int, const char*>>{
           {2, "higher { threshold: 2 }"},
           {4, "discretized_higher { bin: 2 }"},
           {5, "is_true {}"},
           {6, "in_list { elements: [0, 4] }"},  // 77 is outside the categories, and so is 0.
           {7, "in_bitmap { bitmap: '\\0\\0\\0\\0\\0\\0\\0\\0\\100' }"},
           {8, "in_list { elements: [999999999, 5000] }"},
           {9, "in_list { elements: [40] }"}}) {
    const std::string condition = absl::StrCat("column: ", column, " test {", test, "}");
    EXPECT_EQ(Predict(Stump(condition)), "float32[3,1]{0 1 0}") << test;
    EXPECT_EQ(Predict(Stump(condition + " if_missing: true")), "float32[3,1]{0 1 1}") << test;
    EXPECT_EQ(Predict(Stump(absl::StrCat("column: ", column, " test { is_missing {} }"))),
              "float32[3,1]{0 0 1}");
  }
}

TEST(ForestTest, AnObliqueSplitTakesTheMeansButForLeafIndices) {
  const ForestFiles files = Stump(
      "test { oblique { columns: [2, 3] weights: [2, -1] threshold: 2 replacements: [0, 0] } }");
  EXPECT_EQ(Predict(files), "float32[3,1]{0 1 1}");
  TestModel model = Model(Write(files, ""), R"(
      load = SimpleMLLoadModelFromPathWithHandle(handle, path) output_types=[LEAVES]
      y = SimpleMLInferenceLeafIndexOpWithHandle(n, b, c, v, s, r, handle, ^load)
      return y)");
  EXPECT_EQ(model.Call(Batch().List()), "int32[3,1]{0 1 0}");
}

TEST(ForestTest, BoostedTreesApplyTheirLossesLink) {
  const auto boosted = [](std::string_view model, const std::string& header) {
    return MakeForestFiles({kBoosted,
                            model,
                            "trees: 2 initial_predictions: -1 " + header,
                            {kSplit, Value(0), Value(1), Value(1)}});
  };
  EXPECT_EQ(Predict(boosted("task: 2", "loss: 2")), "float32[3,1]{0 1 1}");
  EXPECT_EQ(Predict(boosted("task: 3", "loss: 9")), "float32[3,1]{0 1 1}");
  ExpectNear(Predict(boosted("task: 2", "loss: 7")), "float32[3,1]{1,2.71828}");
  ExpectNear(Predict(boosted("task: 1", "loss: 1"), 2),
             "float32[3,2]{0.5,0.5,0.26894,0.73106,0.26894,0.73106}");
  EXPECT_CONTAINS(Predict(boosted("task: 1", "loss: 6"), 2, {}, "y:1"), R"({"no" "yes"})");
  EXPECT_EQ(Predict(boosted("task: 1", "loss: 1 outputs_logits: true")), "float32[3,1]{0 1 1}");
  EXPECT_ERROR(Predict(boosted("task: 1", "loss: 1")), InvalidArgument, "has 2 outputs");
  EXPECT_ERROR(Predict(boosted("task: 1", "loss: 3")), InvalidArgument, "do not suit");
  EXPECT_ERROR(Predict(boosted("task: 2", "loss: 99")), Unimplemented, "loss 99");
}

TEST(ForestTest, BoostedTreesTakeTheClassesInTurn) {
  const ForestFiles files =
      MakeForestFiles({kBoosted,
                       "task: 1 label_column: 1",
                       "trees: 3 loss: 3 trees_per_iteration: 3 initial_predictions: [0, 0, -1]",
                       {Value(0), kSplit, Value(0), Value(std::log(2.0F)), Value(1)}});
  ExpectNear(Predict(files, 3),
             "float32[3,3]{0.33333,0.33333,0.33333,0.25,0.5,0.25,0.25,0.5,0.25}");
  EXPECT_CONTAINS(Predict(files, 3, {}, "y:1"), R"({"1" "2" "3"})");
}

TEST(ForestTest, ARandomForestCountsVotesOrAveragesDistributions) {
  const auto forest = [](int classes, const std::string& header) {
    const auto leaf = [&](int top, const std::string& counts) {
      return absl::StrCat("classifier { top_class: ", top, " distribution { sum: 4 counts: [0, ",
                          counts, classes == 3 ? ", 0" : "", "] } }");
    };
    return MakeForestFiles({kRandom,
                            classes == 3 ? "task: 1 label_column: 1" : "task: 1",
                            "trees: 2 " + header,
                            {kSplit, leaf(1, "3, 1"), leaf(2, "0, 4"), leaf(2, "1, 3")}});
  };
  EXPECT_EQ(Predict(forest(2, ""), 2), "float32[3,2]{0.5 0.5 0 1 0 1}");
  EXPECT_EQ(Predict(forest(3, ""), 3), "float32[3,3]{0.5 0.5 0 0 1 0 0 1 0}");
  EXPECT_EQ(Predict(forest(2, "winner_takes_all: false"), 2),
            "float32[3,2]{0.5 0.5 0.125 0.875 0.125 0.875}");
  EXPECT_EQ(Predict(forest(3, "winner_takes_all: false"), 3),
            "float32[3,3]{0.5 0.5 0 0.125 0.875 0 0.125 0.875 0}");
}

TEST(ForestTest, GivesUpliftsAndAnomalyScores) {
  EXPECT_EQ(Predict(MakeForestFiles({kRandom,
                                     "task: 4 treatment_column: 0",
                                     "trees: 2",
                                     {kSplit, "uplift { effects: 1 }", "uplift { effects: -3 }",
                                      "uplift { effects: 1 }"}})),
            "float32[3,1]{1 -1 -1}");
  // Two examples are expected to take one split, so the score is 2 to the power of minus the depth.
  EXPECT_EQ(
      Predict(MakeForestFiles({"ISOLATION_FOREST",
                               "task: 6",
                               "trees: 1 examples_per_tree: 2",
                               {kSplit, "anomaly { examples: 1 }", "anomaly { examples: 2 }"}})),
      "float32[3,1]{0.5 0.25 0.25}");
}

TEST(ForestTest, TheOlderOpsShareAForestByName) {
  TestModel model = Model(Write(Stump("column: 5 test { is_true {} }"), ""), R"(
      load = SimpleMLLoadModelFromPath(path) model_identifier=m
      y = SimpleMLInferenceOp(n, b, c, v, s, r) model_identifier=m dense_output_dim=1
      return y)");
  EXPECT_ERROR(model.Call(Batch().List()), NotFound, "has not been loaded");
  ASSERT_OK(model.RunTarget("load"));
  EXPECT_EQ(model.Call(Batch().List()), "float32[3,1]{0 1 0}");
}

TEST(ForestTest, ReadsOnlyAllowedFilesAndOnlyAtTheLoad) {
  const std::string folder = Write(Stump("column: 5 test { is_true {} }"));
  TestModel model = Predictor(folder, 1);
  ASSERT_OK(model.RunTarget("load"));
  const std::string outside = NewFolder() + "/nodes", nodes = folder + "/m_nodes-00000-of-00001";
  std::filesystem::rename(nodes, outside);
  EXPECT_ERROR(Predictor(folder, 1).RunTarget("load"), NotFound, "m_nodes");
  std::filesystem::create_symlink(outside, nodes);
  EXPECT_ERROR(Predictor(folder, 1).RunTarget("load"), PermissionDenied, "is a link");
  std::filesystem::remove_all(folder);
  EXPECT_EQ(model.Call(Batch().List()), "float32[3,1]{0 1 0}");
}

TEST(ForestTest, NamesTheFileThatIsDamaged) {
  const ForestFiles sound = Stump("column: 5 test { is_true {} }");
  const std::string name = "nodes-00000-of-00001";
  for (size_t size = 0; size < sound.at(name).size(); ++size) {
    ForestFiles files = sound;
    files[name].resize(size);
    EXPECT_ERROR(Predict(files), InvalidArgument, "m_" + name);
  }
  EXPECT_ERROR(Predict(Stump("column: 10 test { is_true {} }")), InvalidArgument, "of only 10");
  EXPECT_ERROR(Predict(Stump("column: 0 test { is_missing {} }")), InvalidArgument, "not an input");
  EXPECT_ERROR(Predict(Stump("column: 2 test { is_true {} }")), InvalidArgument, "feature 'x'");
  EXPECT_ERROR(Predict(Stump("column: 4 test { discretized_higher { bin: 3 } }")), InvalidArgument,
               "bin 3");
}

TEST(ForestTest, ChecksTheFeatures) {
  const ForestFiles files = Stump("column: 9 test { in_list { elements: 3 } }");
  EXPECT_ERROR(Predict(files, 1, {.boolean = "float32[2,1]"}), InvalidArgument, "both 3 and 2");
  EXPECT_ERROR(Predict(files, 1, {.boolean = "float32[0,1]"}), InvalidArgument, "needs [3,1]");
  EXPECT_ERROR(Predict(files, 1, {.numerical = "float32[3,2]"}), InvalidArgument, "needs [3,3]");
  EXPECT_ERROR(Predict(files, 1, {.sets = "int64[4]{0,0,2,4}"}), InvalidArgument, "stay within");
  EXPECT_ERROR(Predict(files, 1, {.sets = "int64[4]{0,2,1,3}"}), InvalidArgument, "must rise");
  EXPECT_ERROR(Predict(files, 1, {.sets = "int64[3]{0,0,2}"}), InvalidArgument, "1 sets");
  EXPECT_ERROR(Predict(files, 1, {.rows = "int64[4]{0,2,2,3}"}), InvalidArgument, "1 sets");
}

}  // namespace
}  // namespace runnel

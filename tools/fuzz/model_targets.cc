#include "tools/fuzz/model_targets.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <random>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "common_runtime/formats/forest/read_forest.h"
#include "framework/base/errors.h"
#include "kernels/cpu/forests/inference.h"
#include "kernels/cpu/retrieval/scann_index.h"
#include "testing/forest_files.h"
#include "testing/scann_parts.h"

namespace runnel {

namespace {

constexpr std::string_view kSeparator = "\r\n--";
constexpr int64_t kDimensions = 5;

bool RunsOn(const KeyedTrees& trees, int64_t count) {
  const Forest& forest = trees.forest();
  const int64_t cells = count * std::ranges::max(forest.features_of_kind);
  std::vector<float> numbers;
  std::vector<int32_t> categories;
  std::vector<int64_t> splits = {0};
  for (int32_t i = 0; i < cells; ++i) {
    numbers.push_back(i % 7 == 0 ? NAN : static_cast<float>(i % 5 - 2));
    categories.push_back(i % 103 - 2);
    splits.push_back(i / 3 * 3);
  }
  const Examples examples = {count,          forest.features_of_kind, numbers.data(),
                             numbers.data(), categories.data(),       categories.data(),
                             splits.data()};
  std::vector<float> predictions(count * forest.labels.size());
  std::vector<int32_t> leaves(count * forest.trees.size());
  Workers workers;
  return Predict(trees, examples, workers, predictions.data()).ok() &&
         FindLeafIndices(trees, examples, workers, leaves.data()).ok();
}

// Rows of `columns` elements, or a vector if that is 0. No bytes stand for an absent part.
Tensor PartOf(DataType dtype, std::string_view bytes, int64_t columns) {
  if (dtype == DataType::kString)
    return Tensor::Of<std::string>(bytes.empty() ? Shape() : Shape{1}, {std::string(bytes)});
  const auto size = static_cast<int64_t>(bytes.size() / ElementSize(dtype));
  Tensor part = Tensor::Allocate(dtype, bytes.empty()  ? Shape()
                                        : columns == 0 ? Shape{size}
                                                       : Shape{size / columns, columns})
                    .value();
  Clear(part);
  if (part.size() > 0) bytes.copy(part.data<char>(), part.byte_size());
  return part;
}

}  // namespace

// The files come in the order in which they are read.
bool AcceptsForest(std::string_view bytes) {
  const std::vector<std::string> files = absl::StrSplit(bytes, kSeparator);
  size_t next = 0;
  absl::StatusOr<Forest> forest =
      ReadForest("", [&](const std::string& name) -> absl::StatusOr<std::string> {
        if (next == files.size()) return NotFound("%s", name);
        return files[next++];
      });
  if (!forest.ok()) return false;
  if (bytes.size() % 2 == 0) forest->ImputeAsFastEngines();
  const KeyedTrees trees(*std::move(forest));
  return RunsOn(trees, 1) && (trees.forest().labels.size() > 100 || RunsOn(trees, 70));
}

std::vector<std::string> ForestSeeds() {
  std::mt19937 random(1);
  std::vector<std::string> seeds;
  for (ForestText text : std::initializer_list<ForestText>{
           {"GRADIENT_BOOSTED_TREES", "task: 1", "loss: 1 initial_predictions: 1", {}},
           {"GRADIENT_BOOSTED_TREES",
            "task: 1 label_column: 1",
            "loss: 3 trees_per_iteration: 3 initial_predictions: [1, 2, 3]",
            {}},
           {"RANDOM_FOREST", "task: 1 label_column: 1", "", {}},
           {"RANDOM_FOREST", "task: 1 label_column: 1", "winner_takes_all: false", {}},
           {"ISOLATION_FOREST", "task: 6", "examples_per_tree: 9", {}}}) {
    text.header += " trees: 3";
    text.nodes = RandomTrees(3, 2, /*tests_column_8=*/seeds.size() % 2 == 1, random);
    ForestFiles files = MakeForestFiles(text);
    std::vector<std::string> in_order;
    for (const char* name : {"header.pb", "data_spec.pb", "nodes-00000-of-00001"})
      in_order.push_back(files.extract(name).mapped());
    in_order.insert(in_order.begin() + 2, files.begin()->second);
    seeds.push_back(absl::StrJoin(in_order, kSeparator));
  }
  return seeds;
}

bool AcceptsScannIndex(std::string_view bytes) {
  using enum DataType;
  constexpr std::pair<DataType, int64_t> kLayouts[ScannIndex::kParts] = {
      {kString, 0},
      {kString, 0},
      {kInt32, 0},
      {kString, 0},
      {kUint8, CeilDiv(kDimensions, 2)},
      {kInt8, kDimensions},
      {kFloat32, 0},
      {kFloat32, 0},
      {kFloat32, kDimensions}};
  std::vector<std::string_view> pieces = absl::StrSplit(bytes, kSeparator);
  pieces.resize(ScannIndex::kParts);
  ScannIndex::Parts parts;
  for (int i = 0; i < ScannIndex::kParts; ++i)
    parts[i] = PartOf(kLayouts[i].first, pieces[i], kLayouts[i].second);
  const absl::StatusOr<std::shared_ptr<ScannIndex>> index = ScannIndex::Make(std::move(parts));
  const Tensor queries = Tensor::Of<float>({3, kDimensions}, {1, 2, 3, 4, 5, 0, 0, 0, 0, 0,  //
                                                              3e38, -3e38, 1, NAN, 1});
  Workers workers;
  return index.ok() && (*index)->Search(queries, {}, workers).ok() &&
         (*index)->Search(queries.View({1, kDimensions}), {.leaves = 2}, workers).ok();
}

std::vector<std::string> ScannIndexSeeds() {
  constexpr std::string_view kDot = "{ distance_measure: 'DotProductDistance' }";
  std::mt19937 random(1);
  std::vector<std::string> seeds;
  const auto add = [&](const std::string& config, int64_t leaves, int codes) {
    const RandomScannIndex index(
        config, {.points = 6, .dimensions = kDimensions, .leaves = leaves, .codes = codes}, random);
    std::vector<std::string_view> pieces;
    for (const Tensor& part : index.parts) {
      const std::string_view bytes =
          part.dtype() == DataType::kString ? part.scalar<std::string>() : part.bytes();
      pieces.push_back(part.rank() == 0 ? "" : bytes);
    }
    seeds.push_back(absl::StrJoin(pieces, kSeparator));
  };
  add("num_neighbors: 2 brute_force { fixed_point { enabled: true } }", 0, 0);
  add("partitioning { query_tokenization_type: FIXED_POINT_INT8 } "
      "hash { asymmetric_hash { lookup_type: INT8 } }",
      2, 3);
  add(absl::StrCat(
          "distance_measure ", kDot, " partitioning { partitioning_distance ", kDot,
          " projection { projection_type: TRUNCATE input_dim: 5 } } "
          "hash { asymmetric_hash { lookup_type: INT8_LUT16 "
          "use_residual_quantization: true } } exact_reordering { approx_num_neighbors: 2 }"),
      3, 16);
  return seeds;
}

}  // namespace runnel

#include "kernels/cpu/forests/inference.h"

#include <cmath>
#include <limits>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common_runtime/formats/forest/read_forest.h"
#include "kernels/cpu/forests/traversal.h"
#include "testing/each_isa.h"
#include "testing/expect.h"
#include "testing/forest_files.h"

namespace runnel {
namespace {

Forest RandomForest(int trees, int depth, bool tests_column_8, std::mt19937& random) {
  const ForestFiles files =
      MakeForestFiles({"RANDOM_FOREST", "task: 2", absl::StrCat("trees: ", trees),
                       RandomTrees(trees, depth, tests_column_8, random)});
  return ReadForest("", [&](const std::string& name) { return files.at(name); }).value();
}

// Values that lie on thresholds, are missing or infinite, or are outside their categories.
struct RandomExamples {
  RandomExamples(int64_t count, std::mt19937& random) : count(count) {
    constexpr float kInfinity = std::numeric_limits<float>::infinity();
    constexpr float kNumbers[] = {-2, -1.5, -1, -0.0, 0, 0.25, 1, 2, NAN, kInfinity, -kInfinity};
    const auto below = [&](int limit) { return static_cast<int32_t>(random() % limit); };
    for (int64_t i = 0; i < count; ++i) {
      for (int j = 0; j < 3; ++j) numerical.push_back(kNumbers[below(std::size(kNumbers))]);
      boolean.push_back(below(3) == 0 ? NAN : static_cast<float>(below(2)));
      categorical.insert(categorical.end(),
                         {below(8) - 2, below(104) - 2, below(3) == 0 ? 999999999 : below(9) - 1});
      for (int j = below(4); j > 0; --j) items.push_back(below(4) == 0 ? -1 : below(54) - 2);
      splits.push_back(std::ssize(items));
    }
  }

  Examples For(const Forest& forest) const {
    return {count,          forest.features_of_kind, numerical.data(),
            boolean.data(), categorical.data(),      items.data(),
            splits.data()};
  }

  int64_t count;
  std::vector<float> numerical, boolean;
  std::vector<int32_t> categorical, items;
  std::vector<int64_t> splits = {0};
};

int32_t PlainLeaf(const Forest& forest, int64_t tree, const Examples& examples, int64_t example) {
  const Forest::Node* node = &forest.nodes[forest.trees[tree].root];
  while (node->test != Forest::Test::kLeaf)
    node = examples.Satisfy(forest, *node, example) ? &forest.nodes[node->positive] : node + 1;
  return node->positive;
}

TEST(TraversalTest, BothFindTheLeavesOfAPlainDescent) {
  std::mt19937 random(1);
  for (int round = 0; round < 12; ++round) {
    const Forest forest = RandomForest(1 + round, 6, /*tests_column_8=*/round % 3 == 2, random);
    const KeyedTrees keyed(forest);
    const int count = round % 2 == 0 ? kExamplesInBlock : 3 * round;
    const RandomExamples values(count + 5, random);
    const Examples examples = values.For(forest);
    ForEachIsa([&] {
      for (const Traversal traversal : {Traversal::kWalk, Traversal::kSweep}) {
        if (!EstimateNanoseconds(keyed, traversal, count).has_value()) continue;
        std::vector<int32_t> scratch(Block::ScratchSize(keyed, traversal, count)), links(kMaxPairs);
        const Block block(keyed, traversal, examples, 5, count, scratch.data());
        block.FindLeaves(keyed.trees(), links.data());
        for (int tree = 0; tree <= round; ++tree) {
          for (int i = 0; i < count; ++i)
            ASSERT_EQ(~links[tree * block.stride() + i], PlainLeaf(forest, tree, examples, 5 + i));
        }
      }
    });
  }
}

TEST(InferenceTest, AddsTheLeavesInOrderForABatchOfAnySize) {
  constexpr int kTrees = 40;
  std::mt19937 random(2);
  const Forest forest = RandomForest(kTrees, 4, /*tests_column_8=*/false, random);
  const KeyedTrees keyed(forest);
  Workers workers;
  for (const int64_t count : {0, 1, 30, 150}) {
    const RandomExamples values(count, random);
    const Examples examples = values.For(forest);
    std::vector<float> predictions(count);
    std::vector<int32_t> indices(count * kTrees);
    ASSERT_OK(Predict(keyed, examples, workers, predictions.data()));
    ASSERT_OK(FindLeafIndices(keyed, examples, workers, indices.data()));
    for (int64_t i = 0; i < count; ++i) {
      float sum = 0;
      for (int tree = 0; tree < kTrees; ++tree) {
        const int32_t leaf = PlainLeaf(forest, tree, examples, i);
        sum += forest.leaf_values[leaf];
        ASSERT_EQ(indices[i * kTrees + tree], leaf - forest.trees[tree].first_leaf);
      }
      ASSERT_EQ(predictions[i], sum);
    }
  }
}

}  // namespace
}  // namespace runnel

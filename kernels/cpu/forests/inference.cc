#include "kernels/cpu/forests/inference.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

#include "absl/functional/function_ref.h"
#include "framework/base/errors.h"
#include "framework/tensor/tensor.h"
#include "kernels/cpu/forests/traversal.h"

namespace runnel {

namespace {

using Link = Forest::Link;

// The leaves that a block of examples reach in some consecutive trees.
struct Leaves {
  int32_t at(int64_t tree, int example) const { return ~links[tree * stride + example]; }

  int64_t first_example;
  int examples;
  int64_t first_tree, trees;
  const int32_t* links;
  int64_t stride;
};

// Calls `visit` on one thread for each block, in the order of the trees.
absl::Status Traverse(const KeyedTrees& trees, const Examples& examples, Workers& workers,
                      absl::FunctionRef<void(const Leaves&)> visit) {
  const auto largest = static_cast<int>(std::min<int64_t>(examples.count, kExamplesInBlock));
  const double walk = *EstimateNanoseconds(trees, Traversal::kWalk, largest),
               sweep = EstimateNanoseconds(trees, Traversal::kSweep, largest)
                           .value_or(std::numeric_limits<double>::infinity());
  const Traversal traversal = sweep < walk ? Traversal::kSweep : Traversal::kWalk;
  const int64_t blocks = CeilDiv(examples.count, kExamplesInBlock);
  ASSIGN_OR_RETURN(
      Tensor scratch,
      Tensor::Allocate(DataType::kInt32, {blocks > 1 ? workers.size() : 1,
                                          Block::ScratchSize(trees, traversal, largest)}));
  const auto run_block = [&](int64_t index, int worker) {
    const int64_t first = index * kExamplesInBlock;
    const auto count = static_cast<int>(std::min<int64_t>(examples.count - first, largest));
    const Block block(trees, traversal, examples, first, count,
                      scratch.data<int32_t>() + (blocks > 1 ? worker * scratch.dim(1) : 0));
    const int64_t total = std::ssize(trees.trees()), at_once = kMaxPairs / block.stride();
    alignas(64) int32_t links[kMaxPairs];
    for (int64_t tree = 0; tree < total; tree += at_once) {
      const int64_t some = std::min(at_once, total - tree);
      block.FindLeaves(std::span(trees.trees()).subspan(tree, some), links);
      visit({first, count, tree, some, links, block.stride()});
    }
  };
  ParallelTasks(workers, blocks, static_cast<double>(blocks) * std::min(walk, sweep), run_block);
  return absl::OkStatus();
}

void AddLeaves(const Forest& forest, const Leaves& leaves, float* rows) {
  const int64_t columns = std::ssize(forest.labels), width = forest.leaf_width;
  const float* const values = forest.leaf_values.data();
  for (int example = 0; example < leaves.examples; ++example) {
    float* const scores = rows + (leaves.first_example + example) * columns;
    if (forest.initial_scores.size() == 1) {
      float sum = scores[0];
      for (int64_t tree = 0; tree < leaves.trees; ++tree) sum += values[leaves.at(tree, example)];
      scores[0] = sum;
    } else if (width == 1) {
      for (int64_t tree = 0; tree < leaves.trees; ++tree) {
        const int32_t leaf = leaves.at(tree, example);
        scores[forest.leaf_targets[leaf]] += values[leaf];
      }
    } else {
      for (int64_t tree = 0; tree < leaves.trees; ++tree) {
        const float* const leaf = values + leaves.at(tree, example) * width;
        for (int64_t i = 0; i < width; ++i) scores[i] += leaf[i];
      }
    }
  }
}

// Replaces the scores at the start of `row` with the prediction.
void ApplyLink(const Forest& forest, std::span<float> row) {
  constexpr float kMaxLogRate = 19;  // As in YDF.
  switch (forest.link) {
    case Link::kIdentity:
      break;
    case Link::kSigmoid:
      row[0] = 1 / (1 + std::exp(-row[0]));
      [[fallthrough]];
    case Link::kComplement:
      row[1] = std::clamp(row[0], 0.0F, 1.0F);
      row[0] = 1 - row[1];
      break;
    case Link::kSoftmax: {
      float sum = 0;
      for (float& score : row) sum += score = std::exp(score);
      for (float& score : row) score *= 1 / sum;
      [[fallthrough]];
    }
    case Link::kClamp:
      for (float& score : row) score = std::clamp(score, 0.0F, 1.0F);
      break;
    case Link::kExp:
      row[0] = std::exp(std::clamp(row[0], -kMaxLogRate, kMaxLogRate));
      break;
    case Link::kAnomaly:
      row[0] = forest.expected_depth == 0 ? 0 : std::exp2(-row[0] / forest.expected_depth);
      break;
  }
}

}  // namespace

absl::Status Predict(const KeyedTrees& trees, const Examples& examples, Workers& workers,
                     float* predictions) {
  const Forest& forest = trees.forest();
  const int64_t columns = std::ssize(forest.labels);
  for (int64_t i = 0; i < examples.count; ++i)
    std::ranges::copy(forest.initial_scores, predictions + i * columns);
  RETURN_IF_ERROR(Traverse(trees, examples, workers,
                           [&](const Leaves& leaves) { AddLeaves(forest, leaves, predictions); }));
  ParallelFor(workers, examples.count, 3.0 * static_cast<double>(columns),
              [&](int64_t begin, int64_t end) {
                for (int64_t i = begin; i < end; ++i)
                  ApplyLink(forest, {predictions + i * columns, predictions + (i + 1) * columns});
              });
  return absl::OkStatus();
}

absl::Status FindLeafIndices(const KeyedTrees& trees, const Examples& examples, Workers& workers,
                             int32_t* indices) {
  const std::vector<Forest::Tree>& all = trees.forest().trees;
  return Traverse(trees, examples, workers, [&](const Leaves& leaves) {
    for (int example = 0; example < leaves.examples; ++example) {
      int32_t* const row = indices + (leaves.first_example + example) * std::ssize(all);
      for (int64_t i = 0, tree = leaves.first_tree; i < leaves.trees; ++i, ++tree)
        row[tree] = leaves.at(i, example) - all[tree].first_leaf;
    }
  });
}

}  // namespace runnel

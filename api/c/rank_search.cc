#include "api/c/rank_search.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <set>

#include "common_runtime/executor/plan.h"

namespace runnel {
namespace {

// No op treats a rank above the first specially, so the second stands for all of those.
constexpr int kMaxCommonRank = 5, kLargeRank = 24;
constexpr size_t kMaxCalls = 20000;

// The ranks, and the lengths of vectors with an entry for each axis, that are worth trying.
std::set<int> RanksToTry(std::span<const StaticTensor> inputs) {
  std::set<int> ranks = {kLargeRank};
  for (int rank = 0; rank <= kMaxCommonRank; ++rank) ranks.insert(rank);
  for (const StaticTensor& input : inputs) {
    ranks.insert(input.shape.rank());
    if (input.shape.rank() > 0 && input.shape.dim(0) > 0 && input.shape.dim(0) < kLargeRank / 2)
      ranks.insert(static_cast<int>(input.shape.dim(0)));
  }
  return ranks;
}

// What sets a shape is a scalar, a vector or a matrix of paddings.
std::vector<Shape> ShapesOfValue(const Shape& known, const std::set<int>& ranks) {
  if (known.IsFullyKnown()) return {known};
  std::vector<Shape> shapes = {{}};
  for (const int rank : ranks) shapes.insert(shapes.end(), {{rank}, {rank, 2}});
  std::erase_if(shapes, [&](const Shape& shape) { return !Compatible(shape, known); });
  return shapes;
}

// Counting from zero gives valid axes and permutations, and ones give valid sizes and strides.
void AddGuesses(DataType dtype, const Shape& shape, std::vector<StaticTensor>& choices) {
  if (shape.num_elements() > 2 * kMaxRank) return;
  VisitType<int32_t, int64_t, float, double>(dtype, [&]<typename T>() {
    Tensor counting = Tensor::Allocate(dtype, shape).value(), ones = counting.Copy().value();
    std::iota(counting.data<T>(), counting.data<T>() + counting.size(), T{0});
    std::ranges::fill(ones.flat<T>(), T{1});
    choices.insert(choices.end(), {{shape, counting}, {shape, ones}});
  });
}

Shape OnlyRank(const Shape& shape) {
  return shape.has_rank() ? Shape::OfRank(shape.rank()) : shape;
}

// For each input, what to try in its stead.
struct Trials {
  std::vector<std::vector<StaticTensor>> choices;
  // Values have been made up, so only ranks count. Known sizes could only contradict those values.
  bool has_guesses = false;
};

Trials PlanTrials(const Node& node, std::span<const StaticTensor> inputs) {
  const std::set<int> ranks = RanksToTry(inputs);
  Trials trials = {std::vector<std::vector<StaticTensor>>(inputs.size())};
  std::vector<bool> is_value(inputs.size());
  for (const int i : ShapeValueInputs(node)) {
    is_value[i] = true;
    const StaticTensor& input = inputs[i];
    const bool may_be_partial =
        node.def->accepts_unknown_values && kIndexTypes.contains(node.input_types[i]);
    if (input.value.has_value() && (may_be_partial || !input.is_partial)) {
      trials.choices[i] = {input};
      continue;
    }
    trials.has_guesses = trials.has_guesses || !may_be_partial;
    for (const Shape& shape : ShapesOfValue(input.shape, ranks)) {
      if (may_be_partial) trials.choices[i].push_back({shape});
      if (!may_be_partial) AddGuesses(node.input_types[i], shape, trials.choices[i]);
    }
  }
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (is_value[i]) continue;
    const Shape& shape = inputs[i].shape;
    if (shape.has_rank()) {
      trials.choices[i] = {{trials.has_guesses ? OnlyRank(shape) : shape}};
    } else {
      for (const int rank : ranks) trials.choices[i].push_back({Shape::OfRank(rank)});
    }
  }
  return trials;
}

}  // namespace

std::vector<Shape> SearchOutputShapes(const Node& node, std::span<const StaticTensor> inputs) {
  const std::vector<Shape> unknown(node.num_outputs(), Shape::UnknownRank());
  const Trials trials = PlanTrials(node, inputs);
  size_t calls = 1;
  for (const auto& choices : trials.choices)
    calls = std::min(calls * choices.size(), kMaxCalls + 1);
  if (calls > kMaxCalls) return unknown;

  std::optional<std::vector<Shape>> common;
  std::vector<StaticTensor> tried(inputs.size());
  for (size_t call = 0; call < calls && common != unknown; ++call) {
    for (size_t i = 0, rest = call; i < tried.size(); rest /= trials.choices[i++].size())
      tried[i] = trials.choices[i][rest % trials.choices[i].size()];
    absl::StatusOr<std::vector<Shape>> outputs = CheckedOutputShapes(node, tried);
    if (!outputs.ok()) continue;
    for (Shape& output : *outputs) {
      if (output.rank() >= kLargeRank / 2) output = Shape::UnknownRank();
      if (trials.has_guesses) output = OnlyRank(output);
    }
    if (common.has_value())
      std::ranges::transform(*outputs, *common, outputs->begin(), CommonShape);
    common = *std::move(outputs);
  }
  return common.value_or(unknown);
}

}  // namespace runnel

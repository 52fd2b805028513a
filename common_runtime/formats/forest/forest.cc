#include "common_runtime/formats/forest/forest.h"

#include <algorithm>
#include <cmath>
#include <optional>

namespace runnel {

namespace {

using Test = Forest::Test;

// The outcome of a split for its feature's usual value, if one can stand in for a missing value.
std::optional<bool> UsualOutcome(const Forest& forest, const Forest::Node& node) {
  if (node.test == Test::kLeaf || node.test == Test::kIsMissing || node.test == Test::kOblique)
    return std::nullopt;
  const Forest::Feature& feature = forest.features[node.feature];
  if (feature.kind == Forest::kCategoricalSet) return std::nullopt;
  return feature.kind == Forest::kCategorical ? forest.Holds(node, feature.usual_category)
                                              : Forest::Holds(node, feature.usual_number);
}

// Guesses whether training replaced missing values by usual ones. As in Yggdrasil Decision Forests,
// only the splits that are not below an oblique one count.
bool SeemsTrainedWithUsualValues(const Forest& forest) {
  int64_t subtrees_to_skip = 0;
  for (const Forest::Node& node : forest.nodes) {
    if (subtrees_to_skip > 0) {
      subtrees_to_skip += node.test == Test::kLeaf ? -1 : 1;
    } else if (node.test == Test::kOblique) {
      subtrees_to_skip = 2;
    } else if (UsualOutcome(forest, node).value_or(node.if_missing) != node.if_missing) {
      return false;
    }
  }
  return true;
}

}  // namespace

bool Forest::Holds(const Node& node, float number) {
  if (std::isnan(number)) return node.if_missing;
  return node.test != Test::kIsMissing && number >= node.threshold;
}

bool Forest::Holds(const Node& node, int32_t category) const {
  if (category == kMissingCategory) return node.if_missing;
  const std::span<const uint32_t> set = SetOf(node);
  const auto index = static_cast<uint32_t>(category);
  if (node.test == Test::kInList) return std::ranges::binary_search(set, index);
  return index / 32 < set.size() && (set[index / 32] >> index % 32 & 1) != 0;
}

void Forest::ImputeAsFastEngines() {
  if (terms.empty() || !SeemsTrainedWithUsualValues(*this)) return;
  for (Node& node : nodes) node.if_missing = UsualOutcome(*this, node).value_or(node.if_missing);
  for (Term& term : terms) term.replacement = features[term.feature].usual_number;
}

}  // namespace runnel

#include "kernels/cpu/forests/examples.h"

#include <algorithm>

namespace runnel {

bool Examples::Satisfy(const Forest& forest, const Forest::Node& node, int64_t example) const {
  if (node.test == Forest::Test::kOblique) {
#pragma clang fp contract(off)  // Other rounding could lead to another leaf than YDF's.
    float sum = 0;
    for (const Forest::Term& term : forest.TermsOf(node)) {
      const float value = numerical[Cell(forest.features[term.feature], example)];
      sum += term.weight * (std::isnan(value) ? term.replacement : value);
    }
    return Forest::Holds(node, sum);
  }
  const Forest::Feature& feature = forest.features[node.feature];
  if (feature.kind == Forest::kNumerical || feature.kind == Forest::kBoolean)
    return Forest::Holds(node, Number(feature, example));
  return std::ranges::any_of(Items(feature, example), [&](int32_t item) {
    return forest.Holds(node, Category(feature, item));
  });
}

}  // namespace runnel

#include "framework/ops/precision.h"

#include <algorithm>
#include <array>
#include <string>

#include "framework/graph/attr.h"

namespace runnel {
namespace {

constexpr std::string_view kAttr = "_precision";
constexpr std::array<std::string_view, 3> kNames = {"exact", "bfloat16", "int8"};

}  // namespace

std::string_view PrecisionName(Precision precision) { return kNames[static_cast<int>(precision)]; }

std::optional<Precision> PrecisionNamed(std::string_view name) {
  const auto found = std::ranges::find(kNames, name);
  if (found == kNames.end()) return std::nullopt;
  return static_cast<Precision>(found - kNames.begin());
}

Precision PrecisionOf(const AttrMap& attrs) {
  return PrecisionNamed(attrs[kAttr].text()).value_or(Precision::kExact);
}

void SetPrecision(Precision precision, AttrMap& attrs) {
  attrs.Set(kAttr, std::string(PrecisionName(precision)));
}

bool RepaysNarrowFactors(int64_t rows, int64_t taps, int64_t channels, int64_t columns) {
  constexpr int64_t kLeastChannels = 16, kLeastColumns = 16, kLeastWeights = 1 << 17,
                    kLeastMultiplications = 1 << 21;
  const int64_t weights = taps * channels * columns;
  return channels >= kLeastChannels && columns >= kLeastColumns &&
         (weights >= kLeastWeights || rows >= kLeastMultiplications / weights);
}

}  // namespace runnel

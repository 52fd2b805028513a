#ifndef RUNNEL_KERNELS_CPU_FORESTS_EXAMPLES_H_
#define RUNNEL_KERNELS_CPU_FORESTS_EXAMPLES_H_

#include <cmath>
#include <cstdint>
#include <span>

#include "common_runtime/formats/forest/forest.h"

namespace runnel {

// A batch, as the inference ops receive it: for each kind of feature, a row for each example.
struct Examples {
  // A numerical or boolean feature, or NaN if it is missing.
  float Number(const Forest::Feature& feature, int64_t example) const {
    if (feature.kind == Forest::kNumerical) return numerical[Cell(feature, example)];
    const float value = boolean[Cell(feature, example)];
    return std::isnan(value) ? value : static_cast<float>(value != 0);
  }

  // The items of a set, or the one value of a categorical feature, to pass to Category.
  std::span<const int32_t> Items(const Forest::Feature& feature, int64_t example) const {
    const int64_t cell = Cell(feature, example);
    if (feature.kind == Forest::kCategorical) return {categorical + cell, 1};
    const std::span items(set_items + set_splits[cell], set_items + set_splits[cell + 1]);
    return !items.empty() && items[0] == Forest::kMissingCategory ? items.first(1) : items;
  }

  static int32_t Category(const Forest::Feature& feature, int32_t item) {
    return item < Forest::kMissingCategory || item >= feature.categories ? 0 : item;
  }

  int64_t Cell(const Forest::Feature& feature, int64_t example) const {
    return example * widths[feature.kind] + feature.position;
  }

  // The outcome of a split. This defines what the faster encodings of splits must compute.
  bool Satisfy(const Forest& forest, const Forest::Node& node, int64_t example) const;

  int64_t count;
  std::span<const int32_t, Forest::kKinds> widths;
  const float* numerical;
  const float* boolean;
  const int32_t* categorical;
  const int32_t* set_items;
  const int64_t* set_splits;  // Where each set begins among the items, and where the last ends.
};

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_FORESTS_EXAMPLES_H_

#ifndef RUNNEL_FRAMEWORK_WEIGHTS_DEQUANTIZATION_H_
#define RUNNEL_FRAMEWORK_WEIGHTS_DEQUANTIZATION_H_

#include <cstdint>
#include <vector>

#include "framework/tensor/data_type.h"

namespace runnel {

// A float32 weight may stay in memory in one of these narrower dtypes.
inline constexpr TypeSet kNarrowWeightTypes = {DataType::kFloat16, DataType::kBfloat16,
                                               DataType::kInt8,    DataType::kUint8,
                                               DataType::kQint8,   DataType::kQuint8};

// PerChannel holds one number for each channel along an axis of a weight, or one number for the
// whole weight.
struct PerChannel {
  friend bool operator==(const PerChannel& a, const PerChannel& b);

  float At(int64_t element) const { return values[element / stride % std::ssize(values)]; }

  std::vector<float> values;
  int64_t stride = 1;  // The stride is that of the channel axis, in elements.
};

// A Dequantization converts narrow elements to float32 as `(float(element) - zero_point) * scale +
// offset`. Each step rounds as the graph's own op would, and a step without values is skipped.
struct Dequantization {
  friend bool operator==(const Dequantization&, const Dequantization&) = default;

  // Widens the `count` elements of `dtype` at `narrow`, which are the weight's from `first` on.
  void Apply(DataType dtype, const void* narrow, int64_t first, int64_t count, float* wide) const;

  PerChannel zero_points = {}, scales = {}, offsets = {};
};

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_WEIGHTS_DEQUANTIZATION_H_

#ifndef RUNNEL_KERNELS_CPU_IMAGE_AXIS_FILTER_H_
#define RUNNEL_KERNELS_CPU_IMAGE_AXIS_FILTER_H_

#include <cstdint>
#include <span>
#include <string_view>

#include "absl/status/statusor.h"
#include "framework/tensor/tensor.h"

namespace runnel {

// How one axis is resampled: each resized coordinate is a weighted sum of original ones. The
// arithmetic is float32 on purpose, as that of math::Sampler.
class AxisFilter {
 public:
  struct Tap {
    int32_t index;
    float weight;
  };
  struct Axis {
    int64_t original, resized;
    bool aligns_corners, centers;
  };

  static absl::StatusOr<AxisFilter> Linear(const Axis& axis);
  static absl::StatusOr<AxisFilter> Cubic(const Axis& axis);
  static absl::StatusOr<AxisFilter> Area(const Axis& axis);
  // `kernel` is a kernel_type of ScaleAndTranslate. Beyond the image, all weights are 0.
  static absl::StatusOr<AxisFilter> Scaled(const Axis& axis, std::string_view kernel,
                                           bool antialias, float scale, float translation);

  std::span<const Tap> operator[](int64_t at) const {
    return {taps_.data<Tap>() + at * capacity_, counts_.data<uint32_t>()[at]};
  }

 private:
  // With room for `capacity` taps at each coordinate.
  static absl::StatusOr<AxisFilter> Empty(const Axis& axis, int64_t capacity);

  // An `index` beyond the axis stands for its nearest end.
  void Add(int64_t at, int64_t index, float weight);
  // Makes the weights sum to 1, unless their sum is next to nothing.
  void Normalize(int64_t at);

  Tensor taps_, counts_;
  int64_t capacity_ = 0, last_ = 0;
};

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_IMAGE_AXIS_FILTER_H_

#include "kernels/cpu/image/axis_filter.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "framework/base/errors.h"
#include "kernels/math/sampler.h"

namespace runnel {

namespace {

math::Sampler SamplerOf(const AxisFilter::Axis& axis) {
  return {axis.original, axis.resized, axis.aligns_corners, axis.centers};
}

// The functions of distance that follow are 0 beyond their radius.

// Keys, "Cubic convolution interpolation for digital image processing".
float CubicConvolution(double a, float x) {
  if (x >= 2) return 0;
  return static_cast<float>(x <= 1 ? ((a + 2) * x - (a + 3)) * x * x + 1
                                   : ((a * x - 5 * a) * x + 8 * a) * x - 4 * a);
}

// Mitchell and Netravali's cubic, with B = C = 1/3.
float Mitchell(float x) {
  if (x >= 2) return 0;
  return (x < 1 ? (21 * x - 36) * x * x + 16 : ((-7 * x + 36) * x - 60) * x + 32) / 18;
}

template <int kRadius>
float Lanczos(float x) {
  if (x > kRadius) return 0;
  const float angle = std::numbers::pi_v<float> * x;
  return x <= 1e-3F ? 1 : kRadius * std::sin(angle) * std::sin(angle / kRadius) / (angle * angle);
}

struct Profile {
  std::string_view name;
  float radius;
  float (*weight)(float distance);
};

constexpr Profile kProfiles[] = {
    {"lanczos1", 1, Lanczos<1>},
    {"lanczos3", 3, Lanczos<3>},
    {"lanczos5", 5, Lanczos<5>},
    {"gaussian", 1.5, [](float x) { return x < 1.5F ? std::exp(-2 * x * x) : 0; }},
    {"box", 1, [](float x) { return x == 0.5F ? 0.5F : static_cast<float>(x < 0.5F); }},
    {"triangle", 1, [](float x) { return std::max(1 - x, 0.0F); }},
    {"keyscubic", 2, [](float x) { return CubicConvolution(-0.5, x); }},
    {"mitchellcubic", 2, Mitchell},
};

}  // namespace

absl::StatusOr<AxisFilter> AxisFilter::Linear(const Axis& axis) {
  ASSIGN_OR_RETURN(AxisFilter filter, Empty(axis, 2));
  const math::Sampler sampler = SamplerOf(axis);
  for (int64_t at = 0; at < axis.resized; ++at) {
    const auto [low, high, fraction] = sampler.Around(at);
    filter.Add(at, low, 1 - fraction);
    filter.Add(at, high, fraction);
  }
  return filter;
}

absl::StatusOr<AxisFilter> AxisFilter::Cubic(const Axis& axis) {
  // TensorFlow takes the weights from a table of this many steps a pixel.
  constexpr float kSteps = 1024;
  ASSIGN_OR_RETURN(AxisFilter filter, Empty(axis, 4));
  const math::Sampler sampler = SamplerOf(axis);
  for (int64_t at = 0; at < axis.resized; ++at) {
    const float source = sampler.Source(at), low = std::floor(source),
                fraction = std::rint((source - low) * kSteps) / kSteps;
    for (int step = -1; step <= 2; ++step) {
      const int64_t index = static_cast<int64_t>(low) + step;
      const float weight = CubicConvolution(axis.centers ? -0.5 : -0.75,
                                            std::abs(static_cast<float>(step) - fraction));
      filter.Add(at, index, axis.centers && (index < 0 || index >= axis.original) ? 0 : weight);
    }
    if (axis.centers) filter.Normalize(at);
  }
  return filter;
}

absl::StatusOr<AxisFilter> AxisFilter::Area(const Axis& axis) {
  const math::Sampler sampler = SamplerOf(axis);
  const float width = sampler.Source(1);
  // Either end may cut a pixel, and be rounded by another.
  ASSIGN_OR_RETURN(AxisFilter filter, Empty(axis, static_cast<int64_t>(width) + 4));
  for (int64_t at = 0; at < axis.resized; ++at) {
    const float begin = sampler.Source(at), end = sampler.Source(at + 1);
    auto index = static_cast<int64_t>(begin);
    do {
      const auto left = static_cast<float>(index), right = left + 1;
      const float covered =
          left < begin && right > end ? width : std::min(right, end) - std::max(left, begin);
      // A single pixel with aligned corners has no width.
      filter.Add(at, index, width == 0 ? 1 : covered / width);
    } while (static_cast<float>(++index) < end);
  }
  return filter;
}

absl::StatusOr<AxisFilter> AxisFilter::Scaled(const Axis& axis, std::string_view kernel,
                                              bool antialias, float scale, float translation) {
  const Profile* profile = std::ranges::find(kProfiles, kernel, &Profile::name);
  if (profile == std::end(kProfiles)) return InvalidArgument("kernel_type '%s' is unknown", kernel);
  const float step = 1 / scale, origin = -step * translation;
  if (!(scale > 0) || !std::isfinite(origin))
    return InvalidArgument("scale %g must be positive, and translation %g finite", scale,
                           translation);
  // Shrinking widens the kernel, so that it also removes the frequencies that would alias.
  const float stretch = antialias ? std::max(step, 1.0F) : 1, reach = profile->radius * stretch,
              length = static_cast<float>(axis.original);
  const auto taps = static_cast<int64_t>(std::min(2 * std::ceil(reach) + 1, length));
  ASSIGN_OR_RETURN(AxisFilter filter, Empty(axis, taps));
  for (int64_t at = 0; at < axis.resized; ++at) {
    const float center = (static_cast<float>(at) + 0.5F) * step + origin;
    const bool is_inside = center >= 0 && center <= length;
    const auto first = static_cast<int64_t>(
        is_inside ? std::clamp(std::ceil(center - reach - 0.5F), 0.0F, length - 1) : 0);
    for (int64_t index = first; index < std::min(first + taps, axis.original); ++index) {
      const float distance = std::abs(static_cast<float>(index) + 0.5F - center) * (1 / stretch);
      filter.Add(at, index, is_inside ? profile->weight(distance) : 0);
    }
    filter.Normalize(at);
  }
  return filter;
}

absl::StatusOr<AxisFilter> AxisFilter::Empty(const Axis& axis, int64_t capacity) {
  // Beyond this, float32 cannot tell neighbouring pixels apart.
  constexpr int64_t kLongest = 1 << 23;
  if (std::max(axis.original, axis.resized) > kLongest)
    return Unimplemented("an axis of %d is resized to %d, but the limit is 2^23", axis.original,
                         axis.resized);
  static_assert(sizeof(Tap) == sizeof(uint64_t));
  AxisFilter filter;
  ASSIGN_OR_RETURN(filter.taps_, Tensor::Allocate(DataType::kUint64, {axis.resized, capacity}));
  ASSIGN_OR_RETURN(filter.counts_, Tensor::Allocate(DataType::kUint32, {axis.resized}));
  Clear(filter.counts_);
  filter.capacity_ = capacity;
  filter.last_ = axis.original - 1;
  return filter;
}

void AxisFilter::Add(int64_t at, int64_t index, float weight) {
  taps_.data<Tap>()[at * capacity_ + counts_.data<uint32_t>()[at]++] = {
      static_cast<int32_t>(std::clamp<int64_t>(index, 0, last_)), weight};
}

void AxisFilter::Normalize(int64_t at) {
  const std::span<Tap> taps(taps_.data<Tap>() + at * capacity_, (*this)[at].size());
  float sum = 0;
  for (const Tap& tap : taps) sum += tap.weight;
  const float factor = std::abs(sum) >= 1000 * std::numeric_limits<float>::min() ? 1 / sum : 0;
  for (Tap& tap : taps) tap.weight *= factor;
}

}  // namespace runnel

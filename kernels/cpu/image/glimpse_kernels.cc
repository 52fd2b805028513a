#include <algorithm>
#include <cmath>
#include <random>
#include <string>

#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/image/family.h"
#include "kernels/math/convert.h"

namespace runnel {

namespace {

// The image's coordinate at which a glimpse of `size` starts.
int64_t GlimpseStart(KernelContext& c, bool is_v2, float offset, int64_t length, int64_t size) {
  const bool centered = c.attr("centered").boolean(), normalized = c.attr("normalized").boolean();
  if (normalized) offset *= static_cast<float>(length);
  if (centered)
    offset = (is_v2 && !normalized ? offset : offset / 2) + static_cast<float>(length) / 2;
  if (!is_v2 || (centered && normalized)) offset -= static_cast<float>(size) / 2;
  return std::clamp(math::Convert<int64_t>(offset), -size, length);
}

void FillUniformly(std::span<const float> image, std::span<float> glimpse, std::mt19937& random) {
  const auto [least, greatest] = std::ranges::minmax(image);
  std::uniform_real_distribution<float> unit;
  for (float& value : glimpse) value = least + unit(random) * (greatest - least);
}

// Each channel gets the image's mean, deviation and range.
void FillNormally(std::span<const float> image, size_t channels, std::span<float> glimpse,
                  std::mt19937& random) {
  std::normal_distribution<double> standard;
  for (size_t channel = 0; channel < channels; ++channel) {
    double count = 0, sum = 0, squares = 0, least = image[channel], greatest = least;
    for (size_t i = channel; i < image.size(); i += channels, ++count) {
      const double value = image[i];
      sum += value;
      squares += value * value;
      least = std::min(least, value);
      greatest = std::max(greatest, value);
    }
    const double mean = sum / count,
                 deviation = std::sqrt(std::max(squares / count - mean * mean, 0.0));
    for (size_t i = channel; i < glimpse.size(); i += channels)
      glimpse[i] =
          static_cast<float>(std::clamp(mean + standard(random) * deviation, least, greatest));
  }
}

void FillWithNoise(KernelContext& c, const Tensor& image, Tensor& glimpse) {
  const std::string& noise = c.attr("noise").text();
  if (noise == "zero" || image.size() == 0) return Clear(glimpse);
  std::mt19937 random(std::random_device{}());
  if (noise == "uniform" || c.attr("uniform_noise").boolean())
    return FillUniformly(image.flat<float>(), glimpse.flat<float>(), random);
  FillNormally(image.flat<float>(), image.dim(2), glimpse.flat<float>(), random);
}

absl::Status ExtractGlimpses(KernelContext& c, bool is_v2) {
  if (c.output(0).size() == 0) return absl::OkStatus();
  for (int64_t i = 0; i < c.output(0).dim(0); ++i) {
    const Tensor image = c.input(0).Row(i);
    Tensor glimpse = c.output(0).Row(i);
    const int64_t height = glimpse.dim(0), width = glimpse.dim(1), channels = glimpse.dim(2);
    const float* offset = c.input(2).data<float>() + 2 * i;
    const int64_t top = GlimpseStart(c, is_v2, offset[0], image.dim(0), height),
                  left = GlimpseStart(c, is_v2, offset[1], image.dim(1), width),
                  y_begin = std::max<int64_t>(top, 0), y_end = std::min(top + height, image.dim(0)),
                  x_begin = std::max<int64_t>(left, 0),
                  x_end = std::min(left + width, image.dim(1));
    if (y_end - y_begin < height || x_end - x_begin < width) FillWithNoise(c, image, glimpse);
    for (int64_t y = y_begin; y < y_end && x_begin < x_end; ++y) {
      CopyElements(image, (y * image.dim(1) + x_begin) * channels, glimpse,
                   ((y - top) * width + x_begin - left) * channels, (x_end - x_begin) * channels);
    }
  }
  return absl::OkStatus();
}

}  // namespace

void RegisterGlimpseKernels(KernelRegistry& kernels) {
  kernels.Add("ExtractGlimpse", [](KernelContext& c) { return ExtractGlimpses(c, false); });
  kernels.Add("ExtractGlimpseV2", [](KernelContext& c) { return ExtractGlimpses(c, true); });
}

}  // namespace runnel

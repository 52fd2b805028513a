#include <algorithm>
#include <array>
#include <vector>

#include "absl/strings/ascii.h"
#include "framework/base/errors.h"
#include "framework/base/parallel.h"
#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/image/axis_filter.h"
#include "kernels/cpu/image/family.h"

namespace runnel {

namespace {

using Taps = std::span<const AxisFilter::Tap>;

enum class Method : uint8_t { kLinear, kCubic, kArea, kScaled };

absl::StatusOr<AxisFilter> FilterOf(KernelContext& c, Method method, const Tensor& original,
                                    const Tensor& resized, int index) {
  const AxisFilter::Axis axis = {original.dim(index), resized.dim(index),
                                 c.attr("align_corners").boolean(),
                                 c.attr("half_pixel_centers").boolean()};
  if (method == Method::kLinear) return AxisFilter::Linear(axis);
  if (method == Method::kCubic) return AxisFilter::Cubic(axis);
  if (method == Method::kArea) return AxisFilter::Area(axis);
  return AxisFilter::Scaled(axis, absl::AsciiStrToLower(c.attr("kernel_type").text()),
                            c.attr("antialias").boolean(), c.input(2).data<float>()[index - 1],
                            c.input(3).data<float>()[index - 1]);
}

// Sets `out` to the weighted sum of some of the runs of `size` values that make up `in`.
void MixRuns(Taps taps, const float* in, int64_t size, float* __restrict out) {
  std::fill_n(out, size, 0.0F);
  for (const auto [index, weight] : taps) {
    for (int64_t i = 0; i < size; ++i) out[i] += in[index * size + i] * weight;
  }
}

// The same for each pixel of a row, with sums that stay in registers.
template <int kChannels>
void MixPixels(const AxisFilter& columns, const float* in, int64_t width, float* out) {
  for (int64_t x = 0; x < width; ++x) {
    std::array<float, kChannels> sums = {};
    for (const auto [index, weight] : columns[x]) {
      for (int i = 0; i < kChannels; ++i) sums[i] += in[index * kChannels + i] * weight;
    }
    std::ranges::copy(sums, out + x * kChannels);
  }
}

void MixColumns(const AxisFilter& columns, const float* in, int64_t width, int64_t channels,
                float* out) {
  if (channels == 1) return MixPixels<1>(columns, in, width, out);
  if (channels == 3) return MixPixels<3>(columns, in, width, out);
  for (int64_t x = 0; x < width; ++x) MixRuns(columns[x], in, channels, out + x * channels);
}

absl::Status Resample(KernelContext& c, Method method) {
  const Tensor& in = c.input(0);
  Tensor& out = c.output(0);
  if (out.size() == 0) return absl::OkStatus();
  ASSIGN_OR_RETURN(const AxisFilter rows, FilterOf(c, method, in, out, 1));
  ASSIGN_OR_RETURN(const AxisFilter columns, FilterOf(c, method, in, out, 2));
  const int64_t height = out.dim(1), in_row = in.shape().ElementsFrom(2),
                out_row = out.shape().ElementsFrom(2);
  const double row_cost = 0.2 * static_cast<double>(in_row * std::ssize(rows[0])) +
                          0.5 * static_cast<double>(out_row * std::ssize(columns[0]));
  ParallelFor(c.workers(), out.dim(0) * height, row_cost, [&](int64_t begin, int64_t end) {
    std::vector<float> line(in_row);
    for (int64_t row = begin; row < end; ++row) {
      MixRuns(rows[row % height], in.data<float>() + row / height * in.dim(1) * in_row, in_row,
              line.data());
      MixColumns(columns, line.data(), out.dim(2), out.dim(3), out.data<float>() + row * out_row);
    }
  });
  return absl::OkStatus();
}

// Adds the gradient of one resized pixel to the image that it was taken from.
template <typename T>
void Scatter(Taps ys, Taps xs, const float* gradient, int64_t width, int64_t channels, T* image) {
  for (const auto [y, y_weight] : ys) {
    for (const auto [x, x_weight] : xs) {
      T* sums = image + (y * width + x) * channels;
      for (int64_t i = 0; i < channels; ++i) sums[i] += gradient[i] * y_weight * x_weight;
    }
  }
}

absl::Status ResampleGradient(KernelContext& c, Method method) {
  const Tensor& from = c.input(0);
  Tensor& to = c.output(0);
  if (to.size() == 0) return absl::OkStatus();
  ASSIGN_OR_RETURN(const AxisFilter rows, FilterOf(c, method, to, from, 1));
  ASSIGN_OR_RETURN(const AxisFilter columns, FilterOf(c, method, to, from, 2));
  Clear(to);
  const int64_t channels = to.dim(3), from_size = from.shape().ElementsFrom(1),
                to_size = to.shape().ElementsFrom(1);
  VisitType<float, double>(to.dtype(), [&]<typename T>() {
    ParallelFor(c.workers(), to.dim(0), 4.0 * static_cast<double>(from_size),
                [&](int64_t begin, int64_t end) {
                  const float* gradient = from.data<float>() + begin * from_size;
                  for (int64_t row = begin * from.dim(1); row < end * from.dim(1); ++row) {
                    T* image = to.data<T>() + row / from.dim(1) * to_size;
                    const Taps ys = rows[row % from.dim(1)];
                    for (int64_t x = 0; x < from.dim(2); ++x, gradient += channels)
                      Scatter(ys, columns[x], gradient, to.dim(2), channels, image);
                  }
                });
  });
  return absl::OkStatus();
}

template <auto kFunction, Method kMethod>
absl::Status By(KernelContext& c) {
  return kFunction(c, kMethod);
}

}  // namespace

void RegisterFilterKernels(KernelRegistry& kernels) {
  constexpr TypeSet kSingle = {DataType::kFloat32, DataType::kInt32},
                    kWide = {DataType::kFloat32, DataType::kFloat64};
  constexpr Outputs kAllocated = Outputs::kAllocated;
  kernels.Add("ResizeBicubic", By<Resample, Method::kCubic>, kAllocated, kSingle);
  kernels.Add("ResizeArea", By<Resample, Method::kArea>, kAllocated, kSingle);
  kernels.Add("ScaleAndTranslate", By<Resample, Method::kScaled>, kAllocated, kSingle);
  kernels.Add("ResizeBilinearGrad", By<ResampleGradient, Method::kLinear>, kAllocated, kWide);
  kernels.Add("ResizeBicubicGrad", By<ResampleGradient, Method::kCubic>, kAllocated, kWide);
  kernels.Add("ScaleAndTranslateGrad", By<ResampleGradient, Method::kScaled>, kAllocated, kSingle);
}

}  // namespace runnel

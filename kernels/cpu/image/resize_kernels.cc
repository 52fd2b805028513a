#include <algorithm>
#include <cmath>

#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/image/family.h"
#include "kernels/cpu/native_types.h"
#include "kernels/math/sampler.h"

namespace runnel {
namespace {

using math::Sampler;

Sampler SamplerOf(KernelContext& c, const Tensor& original, const Tensor& resized, int axis) {
  return {original.dim(axis), resized.dim(axis), c.attr("align_corners").boolean(),
          c.attr("half_pixel_centers").boolean()};
}

Sampler SamplerOf(KernelContext& c, int axis) {
  return SamplerOf(c, c.input(0), c.output(0), axis);
}

// Calls `row(image, y, out_offset)` for each row of the output.
template <typename Row>
void ForEachOutputRow(KernelContext& c, Row row) {
  const Tensor& out = c.output(0);
  const int64_t height = out.dim(1), row_size = out.shape().ElementsFrom(2);
  ParallelFor(c.workers(), out.dim(0) * height,
              5.0 * static_cast<double>(out.dim(2)) + 0.3 * static_cast<double>(row_size),
              [&](int64_t begin, int64_t end) {
                for (int64_t i = begin; i < end; ++i) row(i / height, i % height, i * row_size);
              });
}

absl::Status ResizeNearest(KernelContext& c) {
  const Tensor& in = c.input(0);
  const Sampler rows = SamplerOf(c, 1), columns = SamplerOf(c, 2);
  const int64_t channels = in.dim(3), width = c.output(0).dim(2);
  VisitStorageType(in.dtype(), [&]<typename T>() {
    ForEachOutputRow(c, [&](int64_t image, int64_t y, int64_t offset) {
      const T* source = in.data<T>() + (image * in.dim(1) + rows.Nearest(y)) * in.dim(2) * channels;
      for (int64_t x = 0; x < width; ++x)
        std::copy_n(source + columns.Nearest(x) * channels, channels,
                    c.output(0).data<T>() + offset + x * channels);
    });
  });
  return absl::OkStatus();
}

absl::Status ResizeNearestGradient(KernelContext& c) {
  const Tensor& from = c.input(0);
  Tensor& to = c.output(0);
  Clear(to);
  if (from.size() == 0) return absl::OkStatus();
  const Sampler rows = SamplerOf(c, to, from, 1), columns = SamplerOf(c, to, from, 2);
  const int64_t channels = to.dim(3);
  VisitNativeType(to.dtype(), [&]<typename T>() {
    const T* pixel = from.data<T>();
    for (int64_t row = 0; row < from.dim(0) * from.dim(1); ++row) {
      const int64_t line = row / from.dim(1) * to.dim(1) + rows.Nearest(row % from.dim(1));
      for (int64_t x = 0; x < from.dim(2); ++x, pixel += channels) {
        T* sum = to.data<T>() + (line * to.dim(2) + columns.Nearest(x)) * channels;
        for (int64_t i = 0; i < channels; ++i) sum[i] += pixel[i];
      }
    }
  });
  return absl::OkStatus();
}

absl::Status ResizeBilinear(KernelContext& c) {
  const Tensor& in = c.input(0);
  const Sampler rows = SamplerOf(c, 1), columns = SamplerOf(c, 2);
  const int64_t channels = in.dim(3), width = c.output(0).dim(2);
  const bool same_size = in.shape() == c.output(0).shape();
  const auto blend = [&](float a, float b, float fraction) {
    return same_size ? a : a + (b - a) * fraction;
  };
  VisitNativeType(in.dtype(), [&]<typename T>() {
    ForEachOutputRow(c, [&](int64_t image, int64_t y, int64_t offset) {
      const Sampler::Pair ys = rows.Around(y);
      const T* top = in.data<T>() + (image * in.dim(1) + ys.low) * in.dim(2) * channels;
      const T* bottom = top + (ys.high - ys.low) * in.dim(2) * channels;
      float* out = c.output(0).data<float>() + offset;
      for (int64_t x = 0; x < width; ++x, out += channels) {
        const Sampler::Pair xs = columns.Around(x);
        const auto across = [&](const T* line, int64_t i) {
          return blend(static_cast<float>(line[xs.low * channels + i]),
                       static_cast<float>(line[xs.high * channels + i]), xs.fraction);
        };
        for (int64_t i = 0; i < channels; ++i)
          out[i] = blend(across(top, i), across(bottom, i), ys.fraction);
      }
    });
  });
  return absl::OkStatus();
}

}  // namespace

void RegisterResizeKernels(KernelRegistry& kernels) {
  kernels.Add("ResizeNearestNeighbor", ResizeNearest);
  kernels.Add("ResizeNearestNeighborGrad", ResizeNearestGradient, Outputs::kAllocated,
              kNativeTypes);
  kernels.Add("ResizeBilinear", ResizeBilinear, Outputs::kAllocated, kNativeTypes);
}

}  // namespace runnel

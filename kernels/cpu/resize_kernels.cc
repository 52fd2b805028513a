#include "kernels/cpu/resize_kernels.h"

#include <algorithm>
#include <cmath>

#include "framework/errors.h"
#include "kernels/cpu/native_types.h"

namespace runnel {
namespace {

// Maps output coordinates of one axis to input ones. The arithmetic is float32 on purpose: which
// pixel a boundary falls on must agree with TensorFlow.
class Sampler {
 public:
  struct Pair {
    int64_t low, high;
    float fraction;
  };

  Sampler(KernelContext& c, int axis)
      : aligns_corners_(c.attr("align_corners").boolean()),
        centers_(c.attr("half_pixel_centers").boolean()),
        last_(c.input(0).dim(axis) - 1) {
    const int64_t output = c.output(0).dim(axis), inset = aligns_corners_ && output > 1 ? 1 : 0;
    scale_ = static_cast<float>(last_ + 1 - inset) / static_cast<float>(output - inset);
  }

  int64_t Nearest(int64_t at) const {
    const float position = Position(at);
    return Clamp(aligns_corners_ ? std::round(position) : std::floor(position));
  }

  Pair Around(int64_t at) const {
    const float position = Position(at) - (centers_ ? 0.5F : 0.0F), low = std::floor(position);
    return {Clamp(low), Clamp(std::ceil(position)), position - low};
  }

 private:
  float Position(int64_t at) const {
    return (static_cast<float>(at) + (centers_ ? 0.5F : 0.0F)) * scale_;
  }
  int64_t Clamp(float position) const {
    return std::clamp<int64_t>(static_cast<int64_t>(position), 0, last_);
  }

  bool aligns_corners_, centers_;
  int64_t last_;
  float scale_;
};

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
  const Sampler rows(c, 1), columns(c, 2);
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

absl::Status ResizeBilinear(KernelContext& c) {
  const Tensor& in = c.input(0);
  const Sampler rows(c, 1), columns(c, 2);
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
  kernels.Add("ResizeBilinear", ResizeBilinear, Outputs::kAllocated, kNativeTypes);
}

}  // namespace runnel

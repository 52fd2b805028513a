#include <algorithm>
#include <cmath>
#include <string>

#include "framework/base/errors.h"
#include "framework/base/parallel.h"
#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/image/family.h"
#include "kernels/cpu/native_types.h"
#include "kernels/math/convert.h"

namespace runnel {

namespace {

// Each of these maps a coordinate to an axis of `length` pixels, as a fill_mode does.
using Folding = float (*)(float x, float length);

float Unchanged(float x, float /*length*/) { return x; }

float Clamped(float x, float length) { return std::min(std::max(x, 0.0F), length - 1); }

float Reflected(float x, float length) {
  const float period = 2 * length, rest = x - period * std::trunc(x / period);
  if (x < 0) return Clamped(rest < -length ? rest + period : -rest - 1, length);
  return Clamped(rest >= length ? period - rest - 1 : rest, length);
}

// TensorFlow counts the turns in lengths of one pixel less than it takes off for each.
float Wrapped(float x, float length) {
  if (length <= 1 || (x >= 0 && x <= length - 1)) return Clamped(x, length);
  return Clamped(x - length * (std::trunc(x / (length - 1)) - (x < 0 ? 1 : 0)), length);
}

absl::StatusOr<Folding> FoldingOf(const std::string& mode) {
  if (mode == "CONSTANT") return Unchanged;
  if (mode == "NEAREST") return Clamped;
  if (mode == "REFLECT") return Reflected;
  if (mode == "WRAP") return Wrapped;
  return InvalidArgument("fill_mode is '%s', but must be CONSTANT, NEAREST, REFLECT or WRAP", mode);
}

template <typename T>
class Projector {
 public:
  Projector(const Tensor& images, float fill, Folding fold, bool interpolates)
      : pixels_(images.data<T>()),
        height_(images.dim(1)),
        width_(images.dim(2)),
        channels_(images.dim(3)),
        fill_(math::Convert<T>(fill)),
        fold_(fold),
        interpolates_(interpolates) {}

  // Fills the pixel at column `x` and row `y`, by the eight free entries `m` of a homography.
  void Project(int64_t image, const float* m, float x, float y, T* out) const {
    const float depth = m[6] * x + m[7] * y + 1;
    if (depth == 0) return Copy(nullptr, out);
    const float u = fold_((m[0] * x + m[1] * y + m[2]) / depth, static_cast<float>(width_)),
                v = fold_((m[3] * x + m[4] * y + m[5]) / depth, static_cast<float>(height_));
    if (!interpolates_) return Copy(Pixel(image, std::round(v), std::round(u)), out);
    const float left = std::floor(u), right = left + 1, top = std::floor(v), bottom = top + 1;
    const T *top_left = Pixel(image, top, left), *top_right = Pixel(image, top, right),
            *bottom_left = Pixel(image, bottom, left), *bottom_right = Pixel(image, bottom, right);
    for (int64_t i = 0; i < channels_; ++i) {
      const auto across = [&](const T* a, const T* b) {
        return (right - u) * static_cast<float>(Value(a, i)) +
               (u - left) * static_cast<float>(Value(b, i));
      };
      out[i] = math::Convert<T>((bottom - v) * across(top_left, top_right) +
                                (v - top) * across(bottom_left, bottom_right));
    }
  }

 private:
  // Null outside the image.
  const T* Pixel(int64_t image, float row, float column) const {
    const auto y = math::Convert<int64_t>(row), x = math::Convert<int64_t>(column);
    if (y < 0 || y >= height_ || x < 0 || x >= width_) return nullptr;
    return pixels_ + ((image * height_ + y) * width_ + x) * channels_;
  }
  T Value(const T* pixel, int64_t channel) const { return pixel ? pixel[channel] : fill_; }
  void Copy(const T* pixel, T* out) const {
    for (int64_t i = 0; i < channels_; ++i) out[i] = Value(pixel, i);
  }

  const T* pixels_;
  int64_t height_, width_, channels_;
  T fill_;
  Folding fold_;
  bool interpolates_;
};

absl::Status ProjectiveTransform(KernelContext& c) {
  ASSIGN_OR_RETURN(const Folding fold, FoldingOf(c.attr("fill_mode").text()));
  const std::string& interpolation = c.attr("interpolation").text();
  if (interpolation != "NEAREST" && interpolation != "BILINEAR")
    return InvalidArgument("interpolation is '%s', but must be NEAREST or BILINEAR", interpolation);
  Tensor& out = c.output(0);
  if (out.size() == 0) return absl::OkStatus();
  const float fill = c.num_inputs() > 3 ? c.input(3).scalar<float>() : 0;
  const int64_t height = out.dim(1), width = out.dim(2), channels = out.dim(3),
                transform_stride = c.input(1).dim(0) == 1 ? 0 : 8;
  VisitType<float, double, uint8_t, int32_t, int64_t>(out.dtype(), [&]<typename T>() {
    const Projector<T> projector(c.input(0), fill, fold, interpolation == "BILINEAR");
    ParallelFor(c.workers(), out.dim(0) * height, static_cast<double>(width * (20 + 2 * channels)),
                [&](int64_t begin, int64_t end) {
                  for (int64_t row = begin; row < end; ++row) {
                    const int64_t image = row / height, y = row % height;
                    for (int64_t x = 0; x < width; ++x) {
                      projector.Project(image, c.input(1).data<float>() + image * transform_stride,
                                        static_cast<float>(x), static_cast<float>(y),
                                        out.data<T>() + (row * width + x) * channels);
                    }
                  }
                });
  });
  return absl::OkStatus();
}

}  // namespace

void RegisterProjectionKernels(KernelRegistry& kernels) {
  for (const char* op : {"ImageProjectiveTransformV2", "ImageProjectiveTransformV3"})
    kernels.Add(op, ProjectiveTransform, Outputs::kAllocated,
                kNativeTypes | TypeSet{DataType::kUint8});
}

}  // namespace runnel

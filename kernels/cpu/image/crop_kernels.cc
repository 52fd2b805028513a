#include <algorithm>
#include <cmath>
#include <optional>

#include "framework/base/errors.h"
#include "framework/base/parallel.h"
#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/image/family.h"
#include "kernels/math/sampler.h"

namespace runnel {

namespace {

using Pair = math::Sampler::Pair;

// Maps one axis of a crop to the image. Each float32 step is TensorFlow's, since rounding decides
// whether the edge of a box is still inside the image.
class CropAxis {
 public:
  enum class Use : uint8_t { kBilinear, kNearest, kBoxGradient };

  CropAxis(float from, float to, int64_t image_size, int64_t crop_size, Use use)
      : last_(image_size - 1), is_single_(crop_size == 1), is_nearest_(use == Use::kNearest) {
    const auto last = static_cast<float>(last_), gaps = static_cast<float>(crop_size - 1);
    start_ = is_single_ ? static_cast<float>(0.5 * (from + to) * last) : from * last;
    if (is_single_) return;
    pitch_ = last / gaps;
    step_ = use == Use::kBoxGradient ? (to - from) * pitch_ : (to - from) * last / gaps;
  }

  // Nothing if `at` falls outside the image.
  std::optional<Pair> Around(int64_t at) const {
    const float position = start_ + static_cast<float>(at) * step_;
    if (!(position >= 0 && position <= static_cast<float>(last_))) return std::nullopt;
    const auto index = [&](float whole) { return std::min(static_cast<int64_t>(whole), last_); };
    if (is_nearest_) return Pair{index(std::round(position)), index(std::round(position)), 0};
    const int64_t low = index(position);
    const float fraction = position - static_cast<float>(low);
    return Pair{low, std::min(fraction > 0 ? low + 1 : low, last_), fraction};
  }

  // Passes the gradient of the position of `at` on to the two sides of the box.
  void AddGradient(int64_t at, float gradient, float& from, float& to) const {
    const auto last = static_cast<float>(last_);
    const float share = is_single_ ? last / 2 : static_cast<float>(at) * pitch_;
    from += gradient * (last - share);
    to += gradient * share;
  }

 private:
  int64_t last_;
  bool is_single_, is_nearest_;
  float start_, step_ = 0, pitch_ = 0;
};

// Where the four pixels around a point start in the images, and how far between them it is.
struct Corners {
  int64_t top_left, top_right, bottom_left, bottom_right;
  float down, across;
};

class Crops {
 public:
  // The boxes are input `boxes`, and the images' indices the next.
  static absl::StatusOr<Crops> Of(KernelContext& c, int boxes, const Tensor& images,
                                  const Tensor& crops, CropAxis::Use use) {
    for (const int32_t index : c.input(boxes + 1).flat<int32_t>()) {
      if (index < 0 || index >= images.dim(0))
        return absl::OutOfRangeError(
            absl::StrFormat("box_ind %d is outside [0, %d)", index, images.dim(0)));
    }
    return Crops(c.input(boxes), c.input(boxes + 1), images, crops, use);
  }

  // The rows of all the crops together.
  int64_t rows() const { return crops_.size() == 0 ? 0 : crops_.dim(0) * crops_.dim(1); }

  // `axis` is 1 for the rows of a box, and 2 for its columns.
  CropAxis Axis(int64_t box, int axis) const {
    const float* sides = boxes_.data<float>() + 4 * box + axis - 1;
    return {sides[0], sides[2], images_.dim(axis), crops_.dim(axis), use_};
  }

  // Calls `visit(x, start, corners)` for each pixel of a row that is inside its image, with where
  // it starts in the crops.
  template <typename Visit>
  void ForEachPixel(int64_t row, Visit visit) const {
    const int64_t box = row / crops_.dim(1), width = crops_.dim(2), channels = crops_.dim(3);
    const std::optional<Pair> ys = Axis(box, 1).Around(row % crops_.dim(1));
    if (!ys.has_value()) return;
    const int64_t first = indices_.data<int32_t>()[box] * images_.dim(1),
                  top = (first + ys->low) * images_.dim(2) * channels,
                  bottom = (first + ys->high) * images_.dim(2) * channels;
    const CropAxis columns = Axis(box, 2);
    for (int64_t x = 0; x < width; ++x) {
      const std::optional<Pair> xs = columns.Around(x);
      if (!xs.has_value()) continue;
      const int64_t left = xs->low * channels, right = xs->high * channels;
      visit(x, (row * width + x) * channels,
            Corners{top + left, top + right, bottom + left, bottom + right, ys->fraction,
                    xs->fraction});
    }
  }

 private:
  Crops(const Tensor& boxes, const Tensor& indices, const Tensor& images, const Tensor& crops,
        CropAxis::Use use)
      : boxes_(boxes), indices_(indices), images_(images), crops_(crops), use_(use) {}

  const Tensor &boxes_, &indices_, &images_, &crops_;
  CropAxis::Use use_;
};

CropAxis::Use MethodOf(KernelContext& c) {
  return c.attr("method").text() == "nearest" ? CropAxis::Use::kNearest : CropAxis::Use::kBilinear;
}

float Blend(float a, float b, float fraction) { return a + (b - a) * fraction; }

absl::Status CropAndResize(KernelContext& c) {
  if (!std::ranges::all_of(c.input(1).flat<float>(), [](float x) { return std::isfinite(x); }))
    return InvalidArgument("boxes must be finite");
  const CropAxis::Use method = MethodOf(c);
  ASSIGN_OR_RETURN(const Crops crops, Crops::Of(c, 1, c.input(0), c.output(0), method));
  const float *in = c.input(0).data<float>(), outside = c.attr("extrapolation_value").real();
  float* out = c.output(0).data<float>();
  const int64_t channels = c.output(0).dim(3), row_size = c.output(0).shape().ElementsFrom(2);
  const auto sample = [&](int64_t /*x*/, int64_t start, const Corners& at) {
    if (method == CropAxis::Use::kNearest) {
      std::copy_n(in + at.top_left, channels, out + start);
      return;
    }
    for (int64_t i = 0; i < channels; ++i) {
      out[start + i] =
          Blend(Blend(in[at.top_left + i], in[at.top_right + i], at.across),
                Blend(in[at.bottom_left + i], in[at.bottom_right + i], at.across), at.down);
    }
  };
  ParallelFor(c.workers(), crops.rows(), 2.0 * static_cast<double>(row_size),
              [&](int64_t begin, int64_t end) {
                for (int64_t row = begin; row < end; ++row) {
                  std::fill_n(out + row * row_size, row_size, outside);
                  crops.ForEachPixel(row, sample);
                }
              });
  return absl::OkStatus();
}

absl::Status ImageGradient(KernelContext& c) {
  const CropAxis::Use method = MethodOf(c);
  ASSIGN_OR_RETURN(const Crops crops, Crops::Of(c, 1, c.output(0), c.input(0), method));
  Clear(c.output(0));
  const int64_t channels = c.input(0).dim(3);
  VisitType<float, double>(c.output_dtype(0), [&]<typename T>() {
    const auto scatter = [&](int64_t /*x*/, int64_t start, const Corners& at) {
      const auto add = [&](int64_t corner, float y_weight, float x_weight) {
        const float* from = c.input(0).data<float>() + start;
        T* to = c.output(0).data<T>() + corner;
        for (int64_t i = 0; i < channels; ++i) to[i] += from[i] * y_weight * x_weight;
      };
      add(at.top_left, 1 - at.down, 1 - at.across);
      if (method == CropAxis::Use::kNearest) return;
      add(at.top_right, 1 - at.down, at.across);
      add(at.bottom_left, at.down, 1 - at.across);
      add(at.bottom_right, at.down, at.across);
    };
    for (int64_t row = 0; row < crops.rows(); ++row) crops.ForEachPixel(row, scatter);
  });
  return absl::OkStatus();
}

absl::Status BoxesGradient(KernelContext& c) {
  ASSIGN_OR_RETURN(const Crops crops,
                   Crops::Of(c, 2, c.input(1), c.input(0), CropAxis::Use::kBoxGradient));
  Clear(c.output(0));
  const float *from = c.input(0).data<float>(), *in = c.input(1).data<float>();
  const int64_t height = c.input(0).dim(1), channels = c.input(0).dim(3);
  for (int64_t row = 0; row < crops.rows(); ++row) {
    const int64_t box = row / height;
    const CropAxis rows = crops.Axis(box, 1), columns = crops.Axis(box, 2);
    float* sides = c.output(0).data<float>() + 4 * box;
    crops.ForEachPixel(row, [&](int64_t x, int64_t start, const Corners& at) {
      for (int64_t i = 0; i < channels; ++i) {
        const float top_left = in[at.top_left + i], top_right = in[at.top_right + i],
                    bottom_left = in[at.bottom_left + i], bottom_right = in[at.bottom_right + i];
        const float y_slope = (1 - at.across) * (bottom_left - top_left) +
                              at.across * (bottom_right - top_right),
                    x_slope = (1 - at.down) * (top_right - top_left) +
                              at.down * (bottom_right - bottom_left);
        rows.AddGradient(row % height, y_slope * from[start + i], sides[0], sides[2]);
        columns.AddGradient(x, x_slope * from[start + i], sides[1], sides[3]);
      }
    });
  }
  return absl::OkStatus();
}

}  // namespace

void RegisterCropKernels(KernelRegistry& kernels) {
  kernels.Add("CropAndResize", CropAndResize);
  kernels.Add("CropAndResizeGradImage", ImageGradient);
  kernels.Add("CropAndResizeGradBoxes", BoxesGradient);
}

}  // namespace runnel

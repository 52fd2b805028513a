#ifndef RUNNEL_KERNELS_GPU_FUNCTORS_IMAGE_H_
#define RUNNEL_KERNELS_GPU_FUNCTORS_IMAGE_H_

#include <cstdint>
#include <limits>

#include "kernels/gpu/functors/geometry.h"
#include "kernels/math/binary.h"
#include "kernels/math/sampler.h"

namespace runnel::gpu {

template <typename T>
struct Pool {
  RUNNEL_ELEMENTWISE void operator()(int64_t i) const {
    const Geometry::Point at = geometry.OutputPoint(i / channels);
    const T* x = in + i % channels;
    T total = averages != 0 ? T(0) : std::numeric_limits<T>::lowest(), count = 0;
    geometry.ForEachTap([&](int64_t /*number*/, const Geometry::Point& tap) {
      const int64_t pixel = geometry.InputPixel(at, tap);
      if (pixel == Geometry::kPadding) return;
      total = averages != 0 ? total + x[pixel * channels]
                            : binary::Maximum::Apply(total, x[pixel * channels]);
      ++count;
    });
    out[i] = averages != 0 ? total / count : total;
  }

  const T* in;
  T* out;
  int64_t channels, averages;
  Geometry geometry;
};

struct Resizing {
  math::Sampler rows, columns;
  int64_t in_height, in_width, out_height, out_width, channels;
};

template <typename Unit>
struct ResizeNearest {
  RUNNEL_ELEMENTWISE void operator()(int64_t i) const {
    const Geometry::Point at = Geometry::Unflatten(i / by.channels, 1, by.out_height, by.out_width);
    const int64_t pixel =
        (at.image * by.in_height + by.rows.Nearest(at.y)) * by.in_width + by.columns.Nearest(at.x);
    out[i] = in[pixel * by.channels + i % by.channels];
  }

  const Unit* in;
  Unit* out;
  Resizing by;
};

template <typename T>
struct ResizeBilinear {
  RUNNEL_ELEMENTWISE void operator()(int64_t i) const {
    const Geometry::Point at = Geometry::Unflatten(i / by.channels, 1, by.out_height, by.out_width);
    const math::Sampler::Pair ys = by.rows.Around(at.y), xs = by.columns.Around(at.x);
    const bool same_size = by.in_height == by.out_height && by.in_width == by.out_width;
    const auto blend = [&](float a, float b, float fraction) {
      return same_size ? a : a + (b - a) * fraction;
    };
    const auto across = [&](int64_t y) {
      const T* line =
          in + (at.image * by.in_height + y) * by.in_width * by.channels + i % by.channels;
      return blend(static_cast<float>(line[xs.low * by.channels]),
                   static_cast<float>(line[xs.high * by.channels]), xs.fraction);
    };
    out[i] = blend(across(ys.low), across(ys.high), ys.fraction);
  }

  const T* in;
  float* out;
  Resizing by;
};

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_FUNCTORS_IMAGE_H_

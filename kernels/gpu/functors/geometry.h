#ifndef RUNNEL_KERNELS_GPU_FUNCTORS_GEOMETRY_H_
#define RUNNEL_KERNELS_GPU_FUNCTORS_GEOMETRY_H_

#include <cstdint>

#include "kernels/math/elementwise.h"

namespace runnel::gpu {

// A window over [batch, depth, height, width]. Pixels and taps are numbered in row-major order.
struct Geometry {
  static constexpr int64_t kPadding = -1;

  struct Axis {
    // The input coordinate under a tap of the window for an output coordinate.
    RUNNEL_ELEMENTWISE int64_t Under(int64_t at, int64_t tap) const {
      const int64_t position = at * stride - pad_before + tap * dilation;
      return position >= 0 && position < input ? position : kPadding;
    }
    // The output coordinate whose window has that tap over an input coordinate.
    RUNNEL_ELEMENTWISE int64_t Over(int64_t position, int64_t tap) const {
      const int64_t steps = position + pad_before - tap * dilation;
      return steps >= 0 && steps % stride == 0 && steps / stride < output ? steps / stride
                                                                          : kPadding;
    }

    int64_t input, output, size, stride, dilation, pad_before;
  };

  struct Point {
    int64_t image, z, y, x;
  };

  RUNNEL_ELEMENTWISE static Point Unflatten(int64_t index, int64_t zs, int64_t ys, int64_t xs) {
    const int64_t row = index / xs, plane = row / ys, image = plane / zs;
    return {image, plane - image * zs, row - plane * ys, index - row * xs};
  }
  RUNNEL_ELEMENTWISE static int64_t Flatten(const Point& at, int64_t zs, int64_t ys, int64_t xs) {
    return (at.z | at.y | at.x) < 0 ? kPadding : ((at.image * zs + at.z) * ys + at.y) * xs + at.x;
  }

  RUNNEL_ELEMENTWISE int64_t taps() const { return depth.size * height.size * width.size; }
  RUNNEL_ELEMENTWISE Point Tap(int64_t tap) const {
    return Unflatten(tap, depth.size, height.size, width.size);
  }
  RUNNEL_ELEMENTWISE Point OutputPoint(int64_t pixel) const {
    return Unflatten(pixel, depth.output, height.output, width.output);
  }
  RUNNEL_ELEMENTWISE Point InputPoint(int64_t pixel) const {
    return Unflatten(pixel, depth.input, height.input, width.input);
  }

  // These two return kPadding where the tap falls outside the image.
  RUNNEL_ELEMENTWISE int64_t InputPixel(const Point& output, const Point& tap) const {
    return Flatten({output.image, depth.Under(output.z, tap.z), height.Under(output.y, tap.y),
                    width.Under(output.x, tap.x)},
                   depth.input, height.input, width.input);
  }
  RUNNEL_ELEMENTWISE int64_t OutputPixel(const Point& input, const Point& tap) const {
    return Flatten({input.image, depth.Over(input.z, tap.z), height.Over(input.y, tap.y),
                    width.Over(input.x, tap.x)},
                   depth.output, height.output, width.output);
  }

  // Calls `visit(number, tap)`.
  template <typename Visitor>
  RUNNEL_ELEMENTWISE void ForEachTap(Visitor visit) const {
    int64_t number = 0;
    for (int64_t z = 0; z < depth.size; ++z) {
      for (int64_t y = 0; y < height.size; ++y) {
        for (int64_t x = 0; x < width.size; ++x) visit(number++, Point{0, z, y, x});
      }
    }
  }

  Axis depth, height, width;
};

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_FUNCTORS_GEOMETRY_H_

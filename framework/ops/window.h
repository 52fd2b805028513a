#ifndef RUNNEL_FRAMEWORK_OPS_WINDOW_H_
#define RUNNEL_FRAMEWORK_OPS_WINDOW_H_

#include <array>
#include <cstdint>

#include "absl/status/statusor.h"
#include "framework/tensor/shape.h"

// The geometry of sliding windows, which convolutions and pooling share. A tap is one element of a
// window.
namespace runnel {

class Composer;
class ShapeContext;

struct WindowAxis {
  int64_t extent() const { return (size - 1) * dilation + 1; }
  // Returns the input coordinate under the first tap of the window for an output coordinate.
  int64_t Start(int64_t at) const { return at * stride - pad_before; }
  // Returns how far the last window reaches past the input, which is negative if some input goes
  // unread.
  int64_t overhang() const { return Start(output - 1) + extent() - input; }

  friend bool operator==(const WindowAxis&, const WindowAxis&) = default;

  int64_t input = 1, output = 1, size = 1, stride = 1, dilation = 1, pad_before = 0;
};

// A window that slides over [batch, depth, height, width, channels]. In 2-D, the depth is 1.
struct Window {
  const WindowAxis& depth() const { return axes[0]; }
  const WindowAxis& height() const { return axes[1]; }
  const WindowAxis& width() const { return axes[2]; }
  int64_t taps() const { return axes[0].size * axes[1].size * axes[2].size; }
  int64_t input_pixels() const { return batch * axes[0].input * axes[1].input * axes[2].input; }
  int64_t output_pixels() const { return batch * axes[0].output * axes[1].output * axes[2].output; }
  // Returns the output's shape, with channels last.
  Shape OutputShape(int64_t channels) const;

  int64_t batch = 0;
  int spatial_rank = 2;
  std::array<WindowAxis, 3> axes;
};

// Reorders what an op's data_format attribute describes, so that the channels come last, or back.
Shape ToChannelsLast(const ShapeContext& c, const Shape& shape);
Shape FromChannelsLast(const ShapeContext& c, const Shape& shape);

// Checks a list with a positive entry for each axis, and returns its spatial entries. The result is
// UNIMPLEMENTED unless the entries for the batch and the channels are 1.
absl::StatusOr<Shape> SpatialPart(const ShapeContext& c, std::string_view name,
                                  std::span<const int64_t> given, int spatial_rank);

// Slides a window of `sizes` over `input`, channels last, with the op's padding.
absl::StatusOr<Window> PlanWindow(const ShapeContext& c, const Shape& input, const Shape& sizes,
                                  const Shape& strides, const Shape& dilations);
// This overload takes the strides and dilations from a convolution's attributes.
absl::StatusOr<Window> PlanWindow(const ShapeContext& c, const Shape& input, const Shape& sizes);

// Kernels work with channels last. This composition puts transposes around an op that does not.
void ComposeChannelsLast(Composer& c);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_WINDOW_H_

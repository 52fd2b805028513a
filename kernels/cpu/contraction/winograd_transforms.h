#ifndef RUNNEL_KERNELS_CPU_CONTRACTION_WINOGRAD_TRANSFORMS_H_
#define RUNNEL_KERNELS_CPU_CONTRACTION_WINOGRAD_TRANSFORMS_H_

#include <cstdint>

#include "kernels/cpu/contraction/output_stage.h"

namespace runnel {

// The three transforms of Winograd's F(m x m, 3 x 3), for m of 2 or 4. A tile of (m + 2)^2 input
// pixels and a filter each become (m + 2)^2 points, whose products give m^2 output pixels.
// Channel counts are multiples of kChannelMultiple.
struct WinogradTransforms {
  static constexpr int64_t kChannelMultiple = 16;
  static constexpr int kMaxPoints = 36;

  static WinogradTransforms For(int tile_size);

  // Point i of the `count` filters whose tap j is at `taps + j * tap_stride` goes to `points + i *
  // point_stride`.
  void (*filter)(const float* taps, int64_t tap_stride, float* points, int64_t point_stride,
                 int64_t count);
  // `pixels` are the tile's, row by row.
  void (*input)(const float* const* pixels, float* points, int64_t point_stride, int64_t channels);
  // `pixels` are offsets into `output` and `residual`; a negative one is skipped.
  void (*output)(const float* points, int64_t point_stride, const int64_t* pixels,
                 const float* bias, const float* residual, const OutputStage& stage, float* output,
                 int64_t channels);
};

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_CONTRACTION_WINOGRAD_TRANSFORMS_H_

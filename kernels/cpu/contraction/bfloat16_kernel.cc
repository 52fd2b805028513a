#include "framework/platform/dot_products.h"
#include "kernels/cpu/contraction/dot_kernel.h"
#include "kernels/cpu/contraction/gemm_tiles.h"

namespace runnel {
namespace {

struct Bfloat16Products {
  using Left = int32_t;
  using Right = int32_t;
  using Result = float;

  template <int kBytes, int kRows, int kVectors>
  RUNNEL_LOOP static void Sum(const GemmOperands& g, const int32_t* const (&rows)[kRows],
                              const int32_t* b, int64_t /*column*/, Prefetcher& upcoming,
                              Vector<float, kBytes> (&sums)[kRows][kVectors]) {
    const int64_t row_stride = g.b_row_stride, panel_stride = g.b_panel_stride;
    for (const int64_t tap : g.taps) {
#pragma clang loop unroll_count(kStepsUnrolled)
      for (int64_t k = tap, end = tap + g.depth; k < end; ++k, b += row_stride) {
        upcoming.Step<kRows, kVectors>();
        RUNNEL_UNROLL
        for (int r = 0; r < kRows; ++r) {
          RUNNEL_UNROLL
          for (int v = 0; v < kVectors; ++v) {
            Bfloat16Dot::Add(sums[r][v], Words<kBytes>{} + rows[r][k],
                             LoadVector<kBytes>(b + PlaceOfVector<kBytes / 4>(v, panel_stride)));
          }
        }
      }
    }
  }
};

void Encode(const float* from, int64_t rows, int64_t channels, const float* /*channel_scales*/,
            int32_t* to) {
  if (channels % 2 == 0) return Bfloat16Dot::Round(from, rows * channels, to);
  for (int64_t row = 0; row < rows; ++row)
    Bfloat16Dot::Round(from + row * channels, channels, to + row * CeilDiv(channels, 2));
}

}  // namespace

std::optional<DotKernel> Bfloat16Kernel() {
  if (!Bfloat16Dot::IsAvailable()) return std::nullopt;
  return DotKernel{.gemm = {.run = Bfloat16Dot::Run<GemmBlockLoop<Bfloat16Products>,
                                                    const GemmOperands&, const GemmBlock&>,
                            .panel_columns = kPanelVectors * Bfloat16Dot::kBytes / 4},
                   .channels_per_word = 2,
                   .block_channels = 2,
                   .block_words = 1,
                   .encode = Encode};
}

}  // namespace runnel

#include "kernels/cpu/contraction/winograd_transforms.h"

#include <array>

#include "framework/platform/dispatch.h"
#include "framework/platform/fused_multiply_add.h"
#include "framework/weights/panels.h"
#include "kernels/cpu/contraction/widen.h"

#define RUNNEL_UNROLL _Pragma("clang loop unroll(full)")

namespace runnel {
namespace {

// The one-dimensional transforms. They evaluate at 0, at pairs of opposite points, and at infinity.
template <int kTile>
struct Line;

template <>
struct Line<2> {
  template <typename V>
  RUNNEL_LOOP static std::array<V, 4> Filter(const std::array<V, 3>& g) {
    return {-g[0], (g[0] + g[2] + g[1]) * 0.5F, (g[0] + g[2] - g[1]) * 0.5F, g[2]};
  }
  template <typename V>
  RUNNEL_LOOP static std::array<V, 4> Input(const std::array<V, 4>& d) {
    return {d[2] - d[0], d[2] + d[1], d[2] - d[1], d[3] - d[1]};
  }
  template <typename V>
  RUNNEL_LOOP static std::array<V, 2> Output(const std::array<V, 4>& m) {
    return {m[0] + m[1] + m[2], m[1] - m[2] + m[3]};
  }
};

template <>
struct Line<4> {
  // Points near 2/3 and 3/2 give a fraction of the rounding error of the customary 1 and 2, and
  // these have exact powers.
  static constexpr float kA = 0.625F, kB = 1.5F, kA2 = kA * kA, kB2 = kB * kB;

  template <typename V>
  RUNNEL_LOOP static std::array<V, 6> Filter(const std::array<V, 3>& g) {
    constexpr float kOverA = 1 / (2 * kA2 * (kA2 - kB2)), kOverB = 1 / (2 * kB2 * (kB2 - kA2));
    const V even_a = g[0] + kA2 * g[2], even_b = g[0] + kB2 * g[2];
    return {g[0] * (1 / (kA2 * kB2)),      (even_a + kA * g[1]) * kOverA,
            (even_a - kA * g[1]) * kOverA, (even_b + kB * g[1]) * kOverB,
            (even_b - kB * g[1]) * kOverB, g[2]};
  }
  template <typename V>
  RUNNEL_LOOP static std::array<V, 6> Input(const std::array<V, 6>& d) {
    const V even_a = d[4] - kB2 * d[2], odd_a = d[3] - kB2 * d[1], even_b = d[4] - kA2 * d[2],
            odd_b = d[3] - kA2 * d[1];
    return {even_a - kA2 * (d[2] - kB2 * d[0]),
            even_a + kA * odd_a,
            even_a - kA * odd_a,
            even_b + kB * odd_b,
            even_b - kB * odd_b,
            (d[5] - kB2 * d[3]) - kA2 * odd_a};
  }
  template <typename V>
  RUNNEL_LOOP static std::array<V, 4> Output(const std::array<V, 6>& m) {
    const V sum_a = m[1] + m[2], difference_a = m[1] - m[2], sum_b = m[3] + m[4],
            difference_b = m[3] - m[4];
    return {m[0] + sum_a + sum_b, kA * difference_a + kB * difference_b, kA2 * sum_a + kB2 * sum_b,
            kA2 * kA * difference_a + (kB2 * kB * difference_b + m[5])};
  }
};

// Applies `line` down the columns of the kIn x kIn values that `load(index)` gives, then along the
// rows, and hands each of the kOut x kOut results to `store(index, value)`.
template <int kIn, int kOut, typename V, typename Load, typename Transform, typename Store>
RUNNEL_LOOP void TransformSquare(Load load, Transform line, Store store) {
  std::array<V, kIn> rows[kOut];
  RUNNEL_UNROLL
  for (int x = 0; x < kIn; ++x) {
    std::array<V, kIn> column;
    RUNNEL_UNROLL
    for (int y = 0; y < kIn; ++y) column[y] = load(y * kIn + x);
    const std::array<V, kOut> transformed = line(column);
    RUNNEL_UNROLL
    for (int y = 0; y < kOut; ++y) rows[y][x] = transformed[y];
  }
  RUNNEL_UNROLL
  for (int y = 0; y < kOut; ++y) {
    const std::array<V, kOut> transformed = line(rows[y]);
    RUNNEL_UNROLL
    for (int x = 0; x < kOut; ++x) store(y * kOut + x, transformed[x]);
  }
}

#define RUNNEL_INLINED __attribute__((always_inline))

template <int kTile, typename Stored = float>
struct FilterLoop {
  template <int kBytes>
  RUNNEL_LOOP static void Run(const WinogradTransforms::Panel& shared_panel) {
    using V = Vector<float, kBytes>;
    constexpr int64_t kLanes = kBytes / sizeof(float);
    const WinogradTransforms::Panel panel = shared_panel;
    for (int64_t row = 0; row < panel.rows; ++row) {
      for (int64_t c = 0; c < panel.columns; c += kLanes) {
        const Stored* taps = static_cast<const Stored*>(panel.taps) + row * panel.row_stride + c;
        float* points = panel.points + row * kPanelVectors * kLanes + c;
        TransformSquare<3, kTile + 2, V>(
            [&](int i) RUNNEL_INLINED {
              return LoadWidened<float, kBytes>(taps + i * panel.tap_stride, panel.steps,
                                                panel.first_column + c);
            },
            [](const auto& line) RUNNEL_INLINED { return Line<kTile>::Filter(line); },
            [&](int i, const V& value)
                RUNNEL_INLINED { StoreVector(points + i * panel.point_stride, value); });
      }
    }
  }
};

template <int kTile>
struct InputLoop {
  template <int kBytes>
  RUNNEL_LOOP static void Run(const float* const* pixels, float* points, int64_t point_stride,
                              int64_t channels) {
    using V = Vector<float, kBytes>;
    for (int64_t c = 0; c < channels; c += kBytes / sizeof(float)) {
      TransformSquare<kTile + 2, kTile + 2, V>(
          [&](int i) RUNNEL_INLINED { return LoadVector<kBytes>(pixels[i] + c); },
          [](const auto& line) RUNNEL_INLINED { return Line<kTile>::Input(line); },
          [&](int i, const V& value)
              RUNNEL_INLINED { StoreVector(points + i * point_stride + c, value); });
    }
  }
};

template <int kTile>
struct OutputLoop {
  template <int kBytes>
  RUNNEL_LOOP static void Run(const float* points, int64_t point_stride, const int64_t* pixels,
                              const float* bias, const float* residual,
                              const OutputStage& shared_stage, float* output, int64_t channels) {
    using V = Vector<float, kBytes>;
    const OutputStage stage = shared_stage;
    for (int64_t c = 0; c < channels; c += kBytes / sizeof(float)) {
      const V shift = LoadVector<kBytes>(bias + c);
      TransformSquare<kTile + 2, kTile, V>(
          [&](int i) RUNNEL_INLINED { return LoadVector<kBytes>(points + i * point_stride + c); },
          [](const auto& line) RUNNEL_INLINED { return Line<kTile>::Output(line); },
          [&](int i, const V& sum) RUNNEL_INLINED {
            if (pixels[i] < 0) return;
            V value = stage.Normalized<float>(sum + shift, c);
            if (residual != nullptr) value += LoadVector<kBytes>(residual + pixels[i] + c);
            StoreVector(output + pixels[i] + c, stage.Clamp<float>(value));
          });
    }
  }
};

template <int kTile>
WinogradTransforms Transforms() {
  return {Vectorized<FilterLoop<kTile>>(), Vectorized<InputLoop<kTile>>(),
          Vectorized<OutputLoop<kTile>>()};
}

}  // namespace

WinogradTransforms::FilterPanel WinogradTransforms::ForFilter(int tile_size, DataType dtype) {
  FilterPanel transform = For(tile_size).filter;
  VisitNarrowType(dtype, [&]<typename Stored>() {
    transform =
        tile_size == 2 ? Vectorized<FilterLoop<2, Stored>>() : Vectorized<FilterLoop<4, Stored>>();
  });
  return transform;
}

WinogradTransforms WinogradTransforms::For(int tile_size) {
  return tile_size == 2 ? Transforms<2>() : Transforms<4>();
}

}  // namespace runnel

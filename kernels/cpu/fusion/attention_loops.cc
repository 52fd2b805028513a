#include "kernels/cpu/fusion/attention_loops.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "framework/platform/dispatch.h"
#include "framework/platform/dot_products.h"
#include "framework/platform/fused_multiply_add.h"
#include "kernels/math/narrow_floats.h"

namespace runnel::fusion {
namespace {

template <int kBytes>
constexpr int kLanes = kBytes / sizeof(float);

// The lanes of `a` and then `b` whose numbers are even, or odd.
template <int kParity, typename V, int... kLane>
RUNNEL_LOOP V EveryOther(V a, V b, std::integer_sequence<int, kLane...> /*lanes*/) {
  return __builtin_shufflevector(a, b, (2 * kLane + kParity)...);
}

template <bool kIsBfloat16>
struct Multiply {
  template <int kBytes, int kRows, int kVectors>
  RUNNEL_LOOP static void Tile(const AttentionLoops::MatMul& m, int64_t row, int64_t column) {
    Vector<float, kBytes> sums[kRows][kVectors] = {};
    const int64_t a_stride = m.a_stride, b_stride = m.b_stride, c_stride = m.c_stride;
    const float *a = m.a + row * a_stride, *b = m.b + column;
    for (const float* end = a + m.depth; a < end; ++a, b += b_stride) {
#pragma clang loop unroll(full)
      for (int r = 0; r < kRows; ++r) {
#pragma clang loop unroll(full)
        for (int v = 0; v < kVectors; ++v) {
          const Vector<float, kBytes> right = LoadVector<kBytes>(b + v * kLanes<kBytes>);
          if constexpr (kIsBfloat16) {
            Bfloat16Dot::Add(sums[r][v], Words<kBytes>{} + std::bit_cast<int32_t>(a[r * a_stride]),
                             __builtin_bit_cast(Words<kBytes>, right));
          } else {
            sums[r][v] += a[r * a_stride] * right;
          }
        }
      }
    }
    float* const c = m.c + row * c_stride + column;
    const bool accumulates = m.accumulates;
#pragma clang loop unroll(full)
    for (int r = 0; r < kRows; ++r) {
#pragma clang loop unroll(full)
      for (int v = 0; v < kVectors; ++v) {
        float* to = c + r * c_stride + v * kLanes<kBytes>;
        StoreVector(to, accumulates ? LoadVector<kBytes>(to) + sums[r][v] : sums[r][v]);
      }
    }
  }

  template <int kBytes, int kVectors>
  RUNNEL_LOOP static void Panel(const AttentionLoops::MatMul& m, int64_t column) {
    int64_t row = 0;
    // Eight rows go faster as two tiles of four than as six and two.
    for (; row + 6 <= m.rows && row + 8 != m.rows; row += 6)
      Tile<kBytes, 6, kVectors>(m, row, column);
    for (; row + 4 <= m.rows; row += 4) Tile<kBytes, 4, kVectors>(m, row, column);
    for (; row + 2 <= m.rows; row += 2) Tile<kBytes, 2, kVectors>(m, row, column);
    if (row < m.rows) Tile<kBytes, 1, kVectors>(m, row, column);
  }

  // The last columns go first, and rows go in order, so that whatever a row's last vector spills
  // into the next rows is overwritten later.
  template <int kBytes>
  RUNNEL_LOOP static void Run(const AttentionLoops::MatMul& m) {
    constexpr int kWidth = kLanes<kBytes>;
    int64_t vectors = (m.columns + kWidth - 1) / kWidth;
    if (vectors % 2 == 1) Panel<kBytes, 1>(m, --vectors * kWidth);
    while (vectors > 0) {
      // Six rows of four vectors do not fit in 16 registers.
      if constexpr (VectorRegisters(kBytes) == 32) {
        if (vectors % 4 == 0) {
          Panel<kBytes, 4>(m, (vectors -= 4) * kWidth);
          continue;
        }
      }
      Panel<kBytes, 2>(m, (vectors -= 2) * kWidth);
    }
  }
};

struct PackKeys {
  template <int kBytes>
  RUNNEL_LOOP static void TransposeSquare(const float* keys, int64_t stride, int64_t count,
                                          float* packed) {
    constexpr int kWidth = kLanes<kBytes>;
    constexpr auto kAll = std::make_integer_sequence<int, kWidth>();
    Vector<float, kBytes> rows[kWidth], next[kWidth];
#pragma clang loop unroll(full)
    for (int i = 0; i < kWidth; ++i)
      rows[i] = LoadVector<kBytes>(keys + std::min<int64_t>(i, count - 1) * stride);
    // Each round rotates the bits of an element's place in the square by one.
#pragma clang loop unroll(full)
    for (int round = 1; round < kWidth; round *= 2) {
#pragma clang loop unroll(full)
      for (int i = 0; i < kWidth / 2; ++i) {
        next[i] = EveryOther<0>(rows[2 * i], rows[2 * i + 1], kAll);
        next[i + kWidth / 2] = EveryOther<1>(rows[2 * i], rows[2 * i + 1], kAll);
      }
#pragma clang loop unroll(full)
      for (int i = 0; i < kWidth; ++i) rows[i] = next[i];
    }
#pragma clang loop unroll(full)
    for (int i = 0; i < kWidth; ++i) StoreVector(packed + i * AttentionLoops::kKeyBlock, rows[i]);
  }

  // The last key is repeated to fill the last vector.
  template <int kBytes>
  RUNNEL_LOOP static void Run(const float* keys, int64_t stride, int64_t count, int64_t depth,
                              float* packed) {
    constexpr int kWidth = kLanes<kBytes>;
    for (int64_t key = 0; key < count; key += kWidth) {
      int64_t d = 0;
      for (; d + kWidth <= depth; d += kWidth)
        TransposeSquare<kBytes>(keys + key * stride + d, stride, count - key,
                                packed + d * AttentionLoops::kKeyBlock + key);
      for (; d < depth; ++d) {
        for (int64_t i = key; i < key + kWidth; ++i)
          packed[d * AttentionLoops::kKeyBlock + i] = keys[std::min(i, count - 1) * stride + d];
      }
    }
  }
};

struct ScoreKeys {
  template <int kBytes>
  RUNNEL_LOOP static void Run(const float* query, const float* keys, int64_t stride, int64_t count,
                              int64_t depth, float* scores) {
    constexpr int kWidth = kLanes<kBytes>;
    constexpr auto kAll = std::make_integer_sequence<int, kWidth>();
    for (int64_t first = 0; first < count; first += kWidth) {
      Vector<float, kBytes> sums[kWidth];
      for (int i = 0; i < kWidth; ++i) {
        const float* key = keys + std::min(first + i, count - 1) * stride;
        Vector<float, kBytes> sum = {};
        for (int64_t d = 0; d < depth; d += kWidth)
          sum += LoadVector<kBytes>(query + d) * LoadVector<kBytes>(key + d);
        sums[i] = sum;
      }
      // Each round adds neighbouring lanes, and so halves the vectors, until each key has one lane.
#pragma clang loop unroll(full)
      for (int left = kWidth / 2; left > 0; left /= 2) {
#pragma clang loop unroll(full)
        for (int i = 0; i < left; ++i)
          sums[i] = EveryOther<0>(sums[2 * i], sums[2 * i + 1], kAll) +
                    EveryOther<1>(sums[2 * i], sums[2 * i + 1], kAll);
      }
      if (first + kWidth <= count) {
        StoreVector(scores + first, sums[0]);
      } else {
        __builtin_memcpy(scores + first, &sums[0], (count - first) * sizeof(float));
      }
    }
  }
};

void RoundRow(const float* from, int64_t count, float* pairs) {
  Bfloat16Dot::Round(from, count, pairs);
}

struct JoinRows {
  template <int kBytes>
  RUNNEL_LOOP static void Run(const float* first, const float* second, int64_t count,
                              float* pairs) {
    for (int64_t i = 0; i < count; ++i) {
      const int32_t high = second == nullptr ? 0 : math::ToBfloat16(second[i]);
      pairs[i] = math::FromBits(high << 16 | (math::ToBfloat16(first[i]) & 0xFFFF));
    }
  }
};

}  // namespace

AttentionLoops AttentionLoops::Active() {
  AttentionLoops loops = {static_cast<int64_t>(ActiveIsa()) / int64_t{sizeof(float)},
                          Vectorized<Multiply<false>>(), Vectorized<PackKeys>(),
                          Vectorized<ScoreKeys>()};
  if (Bfloat16Dot::IsAvailable()) {
    loops.bfloat16 = {Bfloat16Dot::Run<Multiply<true>, const MatMul&>, RoundRow,
                      Bfloat16Dot::Run<JoinRows, const float*, const float*, int64_t, float*>};
  }
  return loops;
}

}  // namespace runnel::fusion

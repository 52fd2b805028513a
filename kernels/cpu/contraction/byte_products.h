#ifndef RUNNEL_KERNELS_CPU_CONTRACTION_BYTE_PRODUCTS_H_
#define RUNNEL_KERNELS_CPU_CONTRACTION_BYTE_PRODUCTS_H_

#include <algorithm>
#include <bit>
#include <cstdint>
#include <type_traits>

#include "framework/platform/dot_products.h"
#include "kernels/cpu/contraction/dot_kernel.h"
#include "kernels/cpu/contraction/gemm_tiles.h"

namespace runnel {

// The products of signed bytes in A by unsigned bytes in B, on one of the Dots of dot_products.h.
// With a T of float, the integer sums of each block are scaled and added up in float32.
template <typename Dot, typename T>
struct ByteProducts {
  using Left = int32_t;
  using Right = int32_t;
  using Result = T;

  // A block of A holds the bits of its scale, the sum that cancels the zero of B's levels, and then
  // the words of each part.
  static constexpr int kChannels = kInt8BlockChannels, kDepth = kChannels / 4;
  static constexpr int kScale = 0, kFirstSum = 1, kLevels = 2;
  static constexpr int kBlockWords = kLevels + Dot::kParts * kDepth;
  static constexpr int kLevelShift = Dot::kLevelShift;

  static DotKernel Kernel() {
    return {.gemm = {.run = Dot::template Run<GemmBlockLoop<ByteProducts>, const GemmOperands&,
                                              const GemmBlock&>,
                     .panel_columns = kPanelVectors * Dot::kBytes / 4},
            .widens = Dot::kParts > 1,
            .channels_per_word = 4,
            .block_channels = kChannels,
            .block_words = kBlockWords,
            .encode = nullptr};
  }

  RUNNEL_LOOP static void StoreLevels(Vector<int8_t, kChannels> levels, int32_t* block) {
    if constexpr (Dot::kParts == 1) {
      StoreVector(block + kLevels, levels);
    } else {
      using Pairs = Vector<int16_t, kChannels>;
      const auto pairs = __builtin_bit_cast(Vector<uint16_t, kChannels>, levels);
      StoreVector(block + kLevels, __builtin_bit_cast(Pairs, pairs << 8) >> 8);
      StoreVector(block + kLevels + kDepth, __builtin_bit_cast(Pairs, pairs) >> 8);
    }
  }

  template <int kBytes, int kRows, int kVectors>
  RUNNEL_LOOP static void Sum(const GemmOperands& g, const int32_t* const (&rows)[kRows],
                              const int32_t* b, int64_t column, Prefetcher& upcoming,
                              Vector<T, kBytes> (&sums)[kRows][kVectors]) {
    const int64_t row_stride = g.b_row_stride, panel_stride = g.b_panel_stride;
    for (int64_t block : g.taps) {
      for (int64_t left = g.depth; left > 0; left -= kDepth, block += kBlockWords) {
        Words<kBytes> dots[kRows][kVectors];
        ForEach(dots, [&](int r, int v) __attribute__((always_inline)) {
          dots[r][v] = Words<kBytes>{} + rows[r][block + kFirstSum];
        });
#pragma clang loop unroll(disable)
        for (int64_t k = block + kLevels, end = k + std::min<int64_t>(left, kDepth); k < end;
             ++k, b += row_stride) {
          upcoming.Step<kRows, kVectors>();
          RUNNEL_UNROLL
          for (int part = 0; part < Dot::kParts; ++part) {
            ForEach(dots, [&](int r, int v) __attribute__((always_inline)) {
              const int32_t* levels = b + PlaceOfVector<kBytes / 4>(v, panel_stride);
              Dot::Add(dots[r][v], PartOf<kBytes>(LoadVector<kBytes>(levels), part),
                       Words<kBytes>{} + rows[r][k + int64_t{part} * kDepth]);
            });
          }
        }
        ForEach(dots, [&](int r, int v) __attribute__((always_inline)) {
          if constexpr (std::is_integral_v<T>) {
            sums[r][v] += dots[r][v];
          } else {
            sums[r][v] += std::bit_cast<float>(rows[r][block + kScale]) *
                          __builtin_convertvector(dots[r][v], Vector<float, kBytes>);
          }
        });
      }
    }
    if constexpr (!std::is_integral_v<T>) {
      ForEach(sums, [&](int r, int v) __attribute__((always_inline)) {
        sums[r][v] *= LoadVector<kBytes>(g.steps.scales + column + int64_t{v} * (kBytes / 4));
      });
    }
  }

 private:
  template <typename V, int kRows, int kVectors, typename Body>
  RUNNEL_LOOP static void ForEach(V (& /*tile*/)[kRows][kVectors], Body body) {
    RUNNEL_UNROLL
    for (int r = 0; r < kRows; ++r) {
      RUNNEL_UNROLL
      for (int v = 0; v < kVectors; ++v) body(r, v);
    }
  }

  template <int kBytes>
  RUNNEL_LOOP static Words<kBytes> PartOf(Words<kBytes> levels, int part) {
    if constexpr (Dot::kParts == 1) return levels;
    const auto pairs = __builtin_bit_cast(Vector<uint16_t, kBytes>, levels);
    return __builtin_bit_cast(Words<kBytes>, part == 0 ? pairs & 0xFF : pairs >> 8);
  }
};

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_CONTRACTION_BYTE_PRODUCTS_H_

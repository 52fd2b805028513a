#ifndef RUNNEL_KERNELS_CPU_CONTRACTION_DOT_KERNEL_H_
#define RUNNEL_KERNELS_CPU_CONTRACTION_DOT_KERNEL_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "framework/tensor/shape.h"
#include "kernels/cpu/contraction/gemm_block.h"

namespace runnel {

// A Gemm's kernel on the processor's dot-product instructions. Its A and B are made of 32-bit
// *words*, each with the narrow elements of 2 or 4 channels, and its strides and depth count words.
struct DotKernel {
  // The words of B for each tap of `channels`, and those of A, which may hold scales as well.
  int64_t Depth(int64_t channels) const { return CeilDiv(channels, channels_per_word); }
  int64_t RowWords(int64_t channels) const {
    return CeilDiv(channels, block_channels) * block_words;
  }

  GemmKernel gemm;
  bool widens = false;  // It lacks the instruction for bytes, and takes pairs of int16.
  int64_t channels_per_word;
  int64_t block_channels, block_words;  // A row of A is made of such blocks.
  // Turns dense rows of floats into rows of A. A row of zero bytes stands for zeros. Only
  // int8 takes `channel_scales`, and multiplies the floats by them first.
  void (*encode)(const float* from, int64_t rows, int64_t channels, const float* channel_scales,
                 int32_t* to);
};

// A and B are bfloat16, and C is float32. Returns nothing if the processor lacks the instruction.
std::optional<DotKernel> Bfloat16Kernel();

// B has a scale for each column, in `steps.scales`, and unsigned levels whose zero is this.
inline constexpr int kInt8WeightZero = 128;
inline constexpr int kInt8BlockChannels = 64;
// Adding this rounds a float to an integer, and leaves that in the low bits.
inline constexpr float kInt8Rounder = 0x1.8p23F;
// The levels for each unit, or 0 for a scale that is not finite, or too small to divide by.
inline float InverseOfScale(float scale) { return scale > 1e-37F ? 1 / scale : 0; }

// Those that this processor can run, the fastest first, which all give the same float32 results.
// Each block of channels of A has a scale of its own, so an outlier coarsens only its block.
std::vector<DotKernel> Int8Kernels();

// The same loops with an int32 C: the exact sums of `a * (b - b_zero)`, for signed `a` and unsigned
// `b`. The kernel has no `encode` for floats.
struct IntegerKernel {
  DotKernel dot;
  // Turns one row of bytes into a row of A. Each byte is first XORed with `flip`.
  void (*encode)(const uint8_t* from, int64_t channels, uint8_t flip, int32_t b_zero, int32_t* to);
};
std::vector<IntegerKernel> IntegerKernels();

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_CONTRACTION_DOT_KERNEL_H_

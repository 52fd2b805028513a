#include <bit>
#include <cstring>

#include "framework/platform/fused_multiply_add.h"
#include "kernels/cpu/contraction/byte_products.h"
#include "kernels/cpu/contraction/dot_kernel.h"

namespace runnel {
namespace {

template <typename Products>
struct Quantize {
  static constexpr int kChannels = Products::kChannels, kBlockBytes = 4 * kChannels;

  // Magnitudes are compared as integers, so that a NaN wins. It then becomes the block's scale, as
  // an infinity does, and so no result that depends on the block is finite.
  RUNNEL_LOOP static void Block(const float* from, const float* channel_scales, int32_t* block) {
    const auto values = LoadVector<kBlockBytes>(from) * LoadVector<kBlockBytes>(channel_scales);
    const float scale =
        (1.0F / 127) * std::bit_cast<float>(__builtin_reduce_max(
                           __builtin_bit_cast(Words<kBlockBytes>, values) & 0x7FFFFFFF));
    const auto levels = __builtin_convertvector(
        __builtin_bit_cast(Words<kBlockBytes>, values * InverseOfScale(scale) + kInt8Rounder),
        Vector<int8_t, kChannels>);
    const auto sum =
        __builtin_reduce_add(__builtin_convertvector(levels, Vector<int16_t, 2 * kChannels>));
    block[Products::kScale] = std::bit_cast<int32_t>(scale);
    block[Products::kFirstSum] = (Products::kLevelShift - kInt8WeightZero) * sum;
    Products::StoreLevels(levels, block);
  }

  template <int kBytes>
  RUNNEL_LOOP static void Run(const float* from, int64_t rows, int64_t channels,
                              const float* channel_scales, int32_t* to) {
    float padded[kChannels] = {};
    for (int64_t row = 0; row < rows; ++row, from += channels) {
      for (int64_t first = 0; first < channels; first += kChannels, to += Products::kBlockWords) {
        const bool is_whole = first + kChannels <= channels;
        if (!is_whole) std::memcpy(padded, from + first, (channels - first) * sizeof(float));
        Block(is_whole ? from + first : padded, channel_scales + first, to);
      }
    }
  }
};

}  // namespace

std::vector<DotKernel> Int8Kernels() {
  std::vector<DotKernel> kernels;
  ForEachByteDot([&]<typename Dot>() {
    using Products = ByteProducts<Dot, float>;
    kernels.emplace_back(Products::Kernel()).encode =
        Dot::template Run<Quantize<Products>, const float*, int64_t, int64_t, const float*,
                          int32_t*>;
  });
  return kernels;
}

}  // namespace runnel

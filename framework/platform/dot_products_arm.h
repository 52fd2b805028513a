#ifndef RUNNEL_FRAMEWORK_PLATFORM_DOT_PRODUCTS_ARM_H_
#define RUNNEL_FRAMEWORK_PLATFORM_DOT_PRODUCTS_ARM_H_

// The Dots of 64-bit Arm, which dot_products.h describes.

#include <arm_neon.h>
#include <sys/auxv.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <tuple>

#include "framework/platform/dispatch.h"

namespace runnel {

// Linux reports each extension by one of these bits, which the C library's headers may lack.
inline constexpr uint64_t kHwcapDotProduct = 1 << 20, kHwcap2Int8MatMul = 1 << 13,
                          kHwcap2Bfloat16 = 1 << 14;

struct Bfloat16Dot {
  static constexpr int kBytes = 16;

  static bool IsAvailable() { return (getauxval(AT_HWCAP2) & kHwcap2Bfloat16) != 0; }
  template <typename Loop, typename... Args>
  [[gnu::target("bf16")]] static void Run(Args... args) {
    Loop::template Run<kBytes>(args...);
  }
  [[gnu::target("bf16")]] static void Add(Vector<float, kBytes>& sums, const Words<kBytes>& a,
                                          const Words<kBytes>& b) {
    sums = vbfdotq_f32(sums, vreinterpretq_bf16_s32(b), vreinterpretq_bf16_s32(a));
  }
  [[gnu::target("bf16")]] static void Round(const float* from, int64_t count, void* to) {
    auto* pairs = static_cast<char*>(to);
    for (; count >= 4; count -= 4, from += 4, pairs += 8)
      StoreVector(pairs, vcvt_bf16_f32(vld1q_f32(from)));
    if (count == 0) return;
    float padded[4] = {};
    std::copy_n(from, count, padded);
    const bfloat16x4_t last = vcvt_bf16_f32(vld1q_f32(padded));
    std::memcpy(pairs, &last, (count + 1) / 2 * sizeof(int32_t));
  }
};

struct MixedSignDot {
  static constexpr int kBytes = 16, kParts = 1, kLevelShift = 0;

  static bool IsAvailable() { return (getauxval(AT_HWCAP2) & kHwcap2Int8MatMul) != 0; }
  template <typename Loop, typename... Args>
  [[gnu::target("i8mm")]] static void Run(Args... args) {
    Loop::template Run<kBytes>(args...);
  }
  [[gnu::target("i8mm")]] static void Add(Words<kBytes>& sums, const Words<kBytes>& levels,
                                          const Words<kBytes>& signed_levels) {
    sums = vusdotq_s32(sums, vreinterpretq_u8_s32(levels), vreinterpretq_s8_s32(signed_levels));
  }
};

// This instruction needs both factors signed. Flipping a level's top bit takes 128 from it.
struct SignedDot {
  static constexpr int kBytes = 16, kParts = 1, kLevelShift = 128;

  static bool IsAvailable() { return (getauxval(AT_HWCAP) & kHwcapDotProduct) != 0; }
  template <typename Loop, typename... Args>
  [[gnu::target("dotprod")]] static void Run(Args... args) {
    Loop::template Run<kBytes>(args...);
  }
  [[gnu::target("dotprod")]] static void Add(Words<kBytes>& sums, const Words<kBytes>& levels,
                                             const Words<kBytes>& signed_levels) {
    sums = vdotq_s32(sums, veorq_s8(vreinterpretq_s8_s32(levels), vdupq_n_s8(-128)),
                     vreinterpretq_s8_s32(signed_levels));
  }
};

// The product of an unsigned and a signed byte fits in an int16.
struct NeonDot {
  static constexpr int kBytes = 16, kParts = 2, kLevelShift = 0;

  static bool IsAvailable() { return true; }
  template <typename Loop, typename... Args>
  static void Run(Args... args) {
    Loop::template Run<kBytes>(args...);
  }
  static void Add(Words<kBytes>& sums, const Words<kBytes>& levels,
                  const Words<kBytes>& signed_levels) {
    sums = vpadalq_s16(
        sums, vmulq_s16(vreinterpretq_s16_s32(levels), vreinterpretq_s16_s32(signed_levels)));
  }
};

using ByteDots = std::tuple<MixedSignDot, SignedDot, NeonDot>;

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_PLATFORM_DOT_PRODUCTS_ARM_H_

#ifndef RUNNEL_FRAMEWORK_PLATFORM_DOT_PRODUCTS_X86_H_
#define RUNNEL_FRAMEWORK_PLATFORM_DOT_PRODUCTS_X86_H_

// The Dots of x86-64, which dot_products.h describes.

#include <immintrin.h>

#include <cstdint>
#include <tuple>

#include "framework/platform/dispatch.h"

namespace runnel {

#define RUNNEL_AVX2(more) gnu::target("avx2,fma,bmi2,f16c" more)
#define RUNNEL_AVX512(more) \
  gnu::target("avx512f,avx512vl,avx512bw,avx512dq,fma,bmi2" more), clang::min_vector_width(512)

struct Bfloat16Dot {
  static constexpr int kBytes = 64;

  static bool IsAvailable() {
    return ActiveIsa() == Isa::kAvx512 && __builtin_cpu_supports("avx512bf16");
  }
  template <typename Loop, typename... Args>
  [[RUNNEL_AVX512(",avx512bf16")]] static void Run(Args... args) {
    Loop::template Run<kBytes>(args...);
  }
  [[RUNNEL_AVX512(",avx512bf16")]] static void Add(Vector<float, kBytes>& sums,
                                                   const Words<kBytes>& a, const Words<kBytes>& b) {
    sums = _mm512_dpbf16_ps(sums, __builtin_bit_cast(__m512bh, a), __builtin_bit_cast(__m512bh, b));
  }
  [[RUNNEL_AVX512(",avx512bf16")]] static void Round(const float* from, int64_t count, void* to) {
    auto* pairs = static_cast<char*>(to);
    for (; count >= 32; count -= 32, from += 32, pairs += kBytes)
      StoreVector(pairs, _mm512_cvtne2ps_pbh(_mm512_loadu_ps(from + 16), _mm512_loadu_ps(from)));
    if (count == 0) return;
    const uint32_t mask = (1U << count) - 1;
    const __m512 low = _mm512_maskz_loadu_ps(mask & 0xFFFF, from),
                 high = _mm512_maskz_loadu_ps(mask >> 16, from + 16);
    _mm512_mask_storeu_epi32(pairs, (1U << (count + 1) / 2) - 1,
                             __builtin_bit_cast(__m512i, _mm512_cvtne2ps_pbh(high, low)));
  }
};

struct Avx512VnniDot {
  static constexpr int kBytes = 64, kParts = 1, kLevelShift = 0;

  static bool IsAvailable() {
    return ActiveIsa() == Isa::kAvx512 && __builtin_cpu_supports("avx512vnni");
  }
  template <typename Loop, typename... Args>
  [[RUNNEL_AVX512(",avx512vnni")]] static void Run(Args... args) {
    Loop::template Run<kBytes>(args...);
  }
  [[RUNNEL_AVX512(",avx512vnni")]] static void Add(Words<kBytes>& sums, const Words<kBytes>& levels,
                                                   const Words<kBytes>& signed_levels) {
    sums = _mm512_dpbusd_epi32(sums, levels, signed_levels);
  }
};

struct AvxVnniDot {
  static constexpr int kBytes = 32, kParts = 1, kLevelShift = 0;

  static bool IsAvailable() {
    return ActiveIsa() >= Isa::kAvx2 && __builtin_cpu_supports("avxvnni");
  }
  template <typename Loop, typename... Args>
  [[RUNNEL_AVX2(",avxvnni")]] static void Run(Args... args) {
    Loop::template Run<kBytes>(args...);
  }
  [[RUNNEL_AVX2(",avxvnni")]] static void Add(Words<kBytes>& sums, const Words<kBytes>& levels,
                                              const Words<kBytes>& signed_levels) {
    sums = _mm256_dpbusd_avx_epi32(sums, levels, signed_levels);
  }
};

// Without VNNI, bytes are widened, since the older instruction for them saturates.
struct Avx2Dot {
  static constexpr int kBytes = 32, kParts = 2, kLevelShift = 0;

  static bool IsAvailable() { return ActiveIsa() >= Isa::kAvx2; }
  template <typename Loop, typename... Args>
  [[RUNNEL_AVX2("")]] static void Run(Args... args) {
    Loop::template Run<kBytes>(args...);
  }
  [[RUNNEL_AVX2("")]] static void Add(Words<kBytes>& sums, const Words<kBytes>& levels,
                                      const Words<kBytes>& signed_levels) {
    sums = _mm256_add_epi32(sums, _mm256_madd_epi16(levels, signed_levels));
  }
};

struct Sse2Dot {
  static constexpr int kBytes = 16, kParts = 2, kLevelShift = 0;

  static bool IsAvailable() { return true; }
  template <typename Loop, typename... Args>
  static void Run(Args... args) {
    Loop::template Run<kBytes>(args...);
  }
  static void Add(Words<kBytes>& sums, const Words<kBytes>& levels,
                  const Words<kBytes>& signed_levels) {
    sums = _mm_add_epi32(sums, _mm_madd_epi16(levels, signed_levels));
  }
};

using ByteDots = std::tuple<Avx512VnniDot, AvxVnniDot, Avx2Dot, Sse2Dot>;

#undef RUNNEL_AVX2
#undef RUNNEL_AVX512

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_PLATFORM_DOT_PRODUCTS_X86_H_

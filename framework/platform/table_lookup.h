#ifndef RUNNEL_FRAMEWORK_PLATFORM_TABLE_LOOKUP_H_
#define RUNNEL_FRAMEWORK_PLATFORM_TABLE_LOOKUP_H_

#include <cstdint>

#if defined(__aarch64__)
#include <arm_neon.h>
#else
#include <immintrin.h>
#endif

#include "framework/platform/dispatch.h"

namespace runnel {

// Replaces each code, which is under 16, with its entry in the table.
RUNNEL_LOOP void LookUp(const uint8_t* table, Vector<uint8_t, 16>& codes) {
#if defined(__aarch64__)
  codes = vqtbl1q_u8(vld1q_u8(table), codes);
#else
  for (int i = 0; i < 16; ++i) codes[i] = table[codes[i]];
#endif
}

#if defined(__x86_64__)
[[gnu::target("avx2")]] inline void LookUp(const uint8_t* table, Vector<uint8_t, 32>& codes) {
  codes = _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(LoadVector<16>(table)), codes);
}

[[gnu::target("avx512f,avx512bw")]] inline void LookUp(const uint8_t* table,
                                                       Vector<uint8_t, 64>& codes) {
  codes = _mm512_shuffle_epi8(_mm512_broadcast_i32x4(LoadVector<16>(table)), codes);
}
#endif

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_PLATFORM_TABLE_LOOKUP_H_

#ifndef RUNNEL_KERNELS_CPU_SIMD_LOOKUP_LOOPS_H_
#define RUNNEL_KERNELS_CPU_SIMD_LOOKUP_LOOPS_H_

#include <cstdint>

namespace runnel {

// Sums of entries of tables of 16 bytes, which a vector looks up for many points in one shuffle.
// The 4-bit codes of a group of points are packed a pair of tables at a time: a byte for each
// point, with its code for the first table in the low half.
inline constexpr int kPointsInGroup = 64;

// The place of a point's byte among those of its group.
constexpr int ByteOfPoint(int point) { return point % 32 * 2 + point / 32; }

// Sets sums[point] for one group, and returns a bit for each point whose sum is at most `limit`.
using LookupLoop = uint64_t (*)(const uint8_t* codes, const uint8_t* tables, int64_t pairs,
                                int32_t limit, int32_t* sums);
LookupLoop FindLookupLoop();

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_SIMD_LOOKUP_LOOPS_H_

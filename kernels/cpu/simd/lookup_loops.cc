#include "kernels/cpu/simd/lookup_loops.h"

#include <algorithm>

#include "framework/platform/dispatch.h"
#include "framework/platform/table_lookup.h"

namespace runnel {

namespace {

struct SumLookups {
  // A chunk adds two bytes for each pair, and this many keep the sum within 16 bits.
  static constexpr int64_t kPairsInChunk = 128;

  template <int kBytes>
  RUNNEL_LOOP static uint64_t Run(const uint8_t* codes, const uint8_t* tables, int64_t pairs,
                                  int32_t limit, int32_t* sums) {
    constexpr int kLanes = kBytes / 2;
    using Bytes = Vector<uint8_t, kBytes>;
    using Pairs = Vector<uint16_t, kBytes>;
    using Totals = Vector<int32_t, 2 * kBytes>;
    typedef bool Bits __attribute__((ext_vector_type(kLanes)));
    uint64_t within = 0;
    for (int offset = 0; offset < kPointsInGroup; offset += kBytes) {
      Totals totals[2] = {};  // The even bytes and the odd ones are totalled apart.
      for (int64_t first = 0; first < pairs; first += kPairsInChunk) {
        // Adding whole pairs spares a mask. The odd bytes' share is taken out afterwards.
        Pairs both = {}, odd = {};
        for (int64_t pair = first; pair < std::min(pairs, first + kPairsInChunk); ++pair) {
          const Bytes packed = LoadVector<kBytes>(codes + pair * kPointsInGroup + offset);
          Bytes low = packed & 15, high = packed >> 4;
          LookUp(tables + pair * 32, low);
          LookUp(tables + pair * 32 + 16, high);
          const auto first_pairs = __builtin_bit_cast(Pairs, low),
                     second_pairs = __builtin_bit_cast(Pairs, high);
          both += first_pairs + second_pairs;
          odd += (first_pairs >> 8) + (second_pairs >> 8);
        }
        totals[0] += __builtin_convertvector(both - (odd << 8), Totals);
        totals[1] += __builtin_convertvector(odd, Totals);
      }
      for (int half = 0; half < 2; ++half) {
        const int point = half * kPointsInGroup / 2 + offset / 2;
        StoreVector(sums + point, totals[half]);
        const Bits flags = __builtin_convertvector(totals[half] <= limit, Bits);
        uint64_t bits = 0;
        __builtin_memcpy(&bits, &flags, kLanes / 8);
        within |= bits << point;
      }
    }
    return within;
  }
};

}  // namespace

LookupLoop FindLookupLoop() { return Vectorized<SumLookups>(); }

}  // namespace runnel

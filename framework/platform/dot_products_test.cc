#include "framework/platform/dot_products.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <bit>
#include <random>
#include <utility>
#include <vector>

namespace runnel {
namespace {

// Adds one vector of products to `sums`. A Dot of two parts gets the even and then the odd bytes.
template <typename Dot>
struct AddBytes {
  template <int kBytes>
  RUNNEL_LOOP static void Run(const uint8_t* levels, const int8_t* signed_levels, int32_t* sums) {
    Words<kBytes> total = LoadVector<kBytes>(sums);
    for (int part = 0; part < Dot::kParts; ++part) {
      auto left = __builtin_bit_cast(Vector<int16_t, kBytes>, LoadVector<kBytes>(levels)),
           right = __builtin_bit_cast(Vector<int16_t, kBytes>, LoadVector<kBytes>(signed_levels));
      for (int i = 0; i < kBytes / 2 && Dot::kParts == 2; ++i) {
        left[i] = levels[2 * i + part];
        right[i] = int16_t{signed_levels[2 * i + part]};
      }
      Dot::Add(total, __builtin_bit_cast(Words<kBytes>, left),
               __builtin_bit_cast(Words<kBytes>, right));
    }
    StoreVector(sums, total);
  }
};

TEST(DotProductsTest, EachDotOfBytesAgreesWithAPlainSum) {
  std::mt19937 random(1);
  int dots = 0;
  ForEachByteDot([&]<typename Dot>() {
    ++dots;
    for (int trial = 0; trial < 100; ++trial) {
      std::array<uint8_t, Dot::kBytes> levels;
      std::array<int8_t, Dot::kBytes> signed_levels;
      // The first trial has the products that a saturating instruction would get wrong.
      std::ranges::generate(levels, [&] { return trial == 0 ? 255 : random(); });
      std::ranges::generate(signed_levels, [&] { return trial == 0 ? 128 : random(); });
      std::vector<int32_t> sums(Dot::kBytes / 4, trial), want = sums;
      for (int i = 0; i < Dot::kBytes; ++i)
        want[i / 4] += (levels[i] - Dot::kLevelShift) * signed_levels[i];
      Dot::template Run<AddBytes<Dot>>(std::as_const(levels).data(),
                                       std::as_const(signed_levels).data(), sums.data());
      ASSERT_EQ(sums, want) << "dot " << dots;
    }
  });
  EXPECT_GT(dots, 0);
}

TEST(DotProductsTest, RoundsToEvenAndWritesOnlyWholePairs) {
  if (!Bfloat16Dot::IsAvailable()) GTEST_SKIP() << "This processor has no bfloat16.";
  constexpr uint16_t kUntouched = 0xABCD;
  for (int count = 0; count < 70; ++count) {
    std::vector<float> floats(count);
    std::vector<uint16_t> rounded(80, kUntouched), want = rounded;
    for (int i = 0; i < count; ++i) {
      // Each lies halfway between two bfloat16 values.
      floats[i] = std::bit_cast<float>((0x3F80 + i) << 16 | 0x8000);
      want[i] = 0x3F80 + i + i % 2;
    }
    if (count % 2 == 1) want[count] = 0;
    Bfloat16Dot::Round(floats.data(), count, rounded.data());
    ASSERT_EQ(rounded, want) << count;
  }
}

}  // namespace
}  // namespace runnel

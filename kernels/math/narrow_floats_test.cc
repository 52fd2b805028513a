#include "kernels/math/narrow_floats.h"

#include <cmath>

#include "framework/tensor/narrow_float.h"
#include "gtest/gtest.h"

namespace runnel {
namespace {

float Widen(DataType dtype, int32_t bits) {
  return dtype == DataType::kFloat16 ? math::FromFloat16(bits) : math::FromBfloat16(bits);
}

TEST(NarrowFloatsTest, WidensEveryValueAsEigenDoes) {
  for (const DataType dtype : {DataType::kFloat16, DataType::kBfloat16}) {
    for (int32_t bits = 0; bits < 1 << 16; ++bits) {
      const auto narrow = static_cast<uint16_t>(bits);
      float want = 0;
      WidenToFloat(dtype, &narrow, &want, 1);
      ASSERT_EQ(math::Bits(Widen(dtype, bits)), math::Bits(want)) << bits;
    }
  }
}

// The high 20 bits take every value, and so pass each tie of both types, with its two neighbours.
TEST(NarrowFloatsTest, RoundsAsEigenDoes) {
  for (uint32_t high = 0; high < 1 << 20; ++high) {
    for (const uint32_t low : {0, 1, 0xFFF}) {
      const auto x = std::bit_cast<float>(high << 12 | low);
      uint16_t half = 0, brain = 0;
      NarrowFromFloat(DataType::kFloat16, &x, &half, 1);
      NarrowFromFloat(DataType::kBfloat16, &x, &brain, 1);
      ASSERT_EQ(math::ToFloat16(x) & 0xFFFF, half) << x;
      ASSERT_EQ(math::ToBfloat16(x) & 0xFFFF, brain) << x;
    }
  }
}

}  // namespace
}  // namespace runnel

#include "framework/platform/float_mode.h"

#include <gtest/gtest.h>

#include <bit>
#include <cfenv>
#include <limits>

namespace runnel {
namespace {

constexpr float kLeastNormal = std::numeric_limits<float>::min();

// Comparing floats would itself take a denormal for zero. The divisor is volatile so that the
// division happens at run time, in the mode of the moment.
uint32_t QuotientBits(float x, float y) {
  const volatile float divisor = y;
  return std::bit_cast<uint32_t>(x / divisor);
}

TEST(ScopedFloatModeTest, FlushesDenormalOperandsAndResults) {
  {
    const ScopedFloatMode mode;
    {
      const ScopedFloatMode nested;
    }
    EXPECT_EQ(QuotientBits(kLeastNormal, 2), 0);
    EXPECT_EQ(QuotientBits(std::numeric_limits<float>::denorm_min(), kLeastNormal), 0);
  }
  EXPECT_NE(QuotientBits(kLeastNormal, 2), 0);
}

TEST(ScopedFloatModeTest, RoundsToNearestAndRestoresTheHostsModeAndFlags) {
  const uint32_t nearest = QuotientBits(1, 3);
  std::fesetround(FE_DOWNWARD);
  std::feclearexcept(FE_ALL_EXCEPT);
  {
    const ScopedFloatMode mode;
    EXPECT_EQ(QuotientBits(1, 3), nearest);
  }
  EXPECT_EQ(std::fetestexcept(FE_ALL_EXCEPT), 0);
  EXPECT_EQ(QuotientBits(1, 3), nearest - 1);
  std::fesetround(FE_TONEAREST);
}

}  // namespace
}  // namespace runnel

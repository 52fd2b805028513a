#ifndef RUNNEL_KERNELS_MATH_NARROW_FLOATS_H_
#define RUNNEL_KERNELS_MATH_NARROW_FLOATS_H_

#include <cstdint>
#include <limits>

#include "kernels/math/float_math.h"

// Conversions between float32 and the bits of float16 or bfloat16, which lie in the low half of an
// int32. They round to the nearest even number, have no branches, and never pass through a denormal
// float32. As in float_math.h, they serve both the kernels and the compiler.
namespace runnel::math {

inline constexpr int32_t kSignBit = std::numeric_limits<int32_t>::min();

// ToBfloat16 and ToFloat16 leave the high half of their result unspecified.
template <typename F>
RUNNEL_ELEMENTWISE auto ToBfloat16(F x) {
  const auto bits = Select(x != x, (Bits(x) & kSignBit) | 0x7FC00000, Bits(x));
  return (bits + 0x7FFF + ((bits >> 16) & 1)) >> 16;
}

template <typename F>
RUNNEL_ELEMENTWISE auto ToFloat16(F x) {
  // All from 65520 on rounds to infinity, and NaN becomes the number that has a NaN's bits.
  const F magnitude = Select(x != x, 98304.0F, AtMost(Absolute(x), 65536.0F));
  const auto bits = Bits(magnitude);
  const auto normal = (bits - (int32_t{127 - 15} << 23) + 0xFFF + ((bits >> 13) & 1)) >> 13;
  // The last bit of a sum with 0.5 is worth as much as that of a subnormal float16.
  const auto subnormal = Bits(magnitude + 0.5F) - 0x3F000000;
  return Select(magnitude < 0x1p-14F, subnormal, normal) | ((Bits(x) >> 16) & 0x8000);
}

template <typename Integer>
RUNNEL_ELEMENTWISE auto FromBfloat16(Integer bits) {
  return FromBits(bits << 16);
}

template <typename Integer>
RUNNEL_ELEMENTWISE auto FromFloat16(Integer bits) {
  constexpr int32_t kExponent = 0x7C00, kBiasGap = int32_t{127 - 15} << 23;
  const Integer magnitude = bits & 0x7FFF, normal = (magnitude << 13) + kBiasGap;
  const Integer wide = Select(magnitude < 0x400, Bits(ToFloat(magnitude) * 0x1p-24F),
                              Select(magnitude >= kExponent, normal + kBiasGap, normal));
  return FromBits(wide | ((bits << 16) & kSignBit));
}

}  // namespace runnel::math

#endif  // RUNNEL_KERNELS_MATH_NARROW_FLOATS_H_

#ifndef RUNNEL_KERNELS_MATH_CONVERT_H_
#define RUNNEL_KERNELS_MATH_CONVERT_H_

#include <cstdint>
#include <limits>
#include <type_traits>

#include "kernels/math/elementwise.h"

namespace runnel::math {

// C++ leaves a float outside the integer's range undefined. TensorFlow gives what the processor's
// conversion does: the least int32 or int64, of which a narrower type keeps the low bits.
template <typename To, typename From>
RUNNEL_ELEMENTWISE To Convert(From x) {
  if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To> &&
                !std::is_same_v<To, bool>) {
    using Wide =
        std::conditional_t<sizeof(To) < 4 || std::is_same_v<To, int32_t>, int32_t, int64_t>;
    constexpr auto kLeast = static_cast<From>(std::numeric_limits<Wide>::min());
    if (std::is_same_v<To, uint64_t> && x >= -kLeast && x < -2 * kLeast) return static_cast<To>(x);
    return static_cast<To>(static_cast<Wide>(x >= kLeast && x < -kLeast ? x : kLeast));
  } else {
    return static_cast<To>(+x);
  }
}

}  // namespace runnel::math

#endif  // RUNNEL_KERNELS_MATH_CONVERT_H_

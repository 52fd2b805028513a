#ifndef RUNNEL_KERNELS_GPU_FUNCTORS_CAST_H_
#define RUNNEL_KERNELS_GPU_FUNCTORS_CAST_H_

#include <bit>
#include <cstdint>
#include <type_traits>

#include "kernels/gpu/functors/intrinsics.h"
#include "kernels/gpu/functors/type_list.h"
#include "kernels/math/convert.h"

namespace runnel::gpu {

struct Float16 {
  uint16_t bits;
};
struct Bfloat16 {
  uint16_t bits;
};

// float16 and bfloat16 go through float32, as on the CPU.
struct Cast {
  using Types = TypeList<float, int32_t, bool, int64_t, double, Float16, Bfloat16, int8_t, int16_t,
                         uint8_t, uint16_t, uint32_t, uint64_t>;

  template <typename T>
  RUNNEL_ELEMENTWISE static auto Widen(T x) {
    if constexpr (std::is_same_v<T, Float16>) {
      return FromFloat16(x.bits);
    } else if constexpr (std::is_same_v<T, Bfloat16>) {
      return std::bit_cast<float>(uint32_t{x.bits} << 16);
    } else {
      return x;
    }
  }

  template <typename T, typename From>
  RUNNEL_ELEMENTWISE static T Narrow(From x) {
    if constexpr (std::is_same_v<T, Float16>) {
      return {ToFloat16(math::Convert<float>(x))};
    } else if constexpr (std::is_same_v<T, Bfloat16>) {
      const auto bits = std::bit_cast<uint32_t>(math::Convert<float>(x));
      const bool is_nan = (bits & 0x7fffffff) > 0x7f800000;
      // To the nearest, and to even on a tie.
      return {static_cast<uint16_t>(is_nan ? bits >> 16 | 0x40
                                           : (bits + 0x7fff + (bits >> 16 & 1)) >> 16)};
    } else {
      return math::Convert<T>(x);
    }
  }

  RUNNEL_ELEMENTWISE void operator()(int64_t i) const {
    Types::Visit(from, [&](auto source) {
      const auto x = Widen(static_cast<const typename decltype(source)::type*>(in)[i]);
      Types::Visit(to, [&](auto target) {
        using To = typename decltype(target)::type;
        static_cast<To*>(out)[i] = Narrow<To>(x);
      });
    });
  }

  const void* in;
  void* out;
  int64_t from, to;
};

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_FUNCTORS_CAST_H_

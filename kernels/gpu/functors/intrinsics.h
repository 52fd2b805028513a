#ifndef RUNNEL_KERNELS_GPU_FUNCTORS_INTRINSICS_H_
#define RUNNEL_KERNELS_GPU_FUNCTORS_INTRINSICS_H_

#include <bit>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "kernels/math/binary.h"
#include "kernels/math/elementwise.h"

namespace runnel::gpu {

// All that functors do differently on a GPU and on the host, which runs one thread at a time.

template <typename T>
RUNNEL_ELEMENTWISE T MultiplyAdd(T a, T b, T sum) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_floating_point_v<T>) return fma(a, b, sum);
#endif
  return a * b + sum;
}

// `*target = Op::Apply(*target, value)`, atomically.
template <typename Op, typename T>
RUNNEL_ELEMENTWISE void AtomicApply(T* target, T value) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_same_v<Op, binary::Add> && sizeof(T) + std::is_integral_v<T> <= 8) {
    atomicAdd(target, value);
  } else {
    using Bits = std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>;
    Bits* const bits = reinterpret_cast<Bits*>(target);
    for (Bits seen = *bits, expected = ~seen; seen != expected;) {
      expected = seen;
      const Bits next = std::bit_cast<Bits>(Op::Apply(std::bit_cast<T>(seen), value));
      if (next != seen) seen = atomicCAS(bits, expected, next);
    }
  }
#else
  *target = Op::Apply(*target, value);
#endif
}

// Returns what the target held before.
RUNNEL_ELEMENTWISE int64_t AtomicMinimum(int64_t* target, int64_t value) {
#ifdef __CUDA_ARCH__
  return atomicMin(reinterpret_cast<long long*>(target), static_cast<long long>(value));
#else
  return std::exchange(*target, math::AtMost(*target, value));
#endif
}

// Calls `body` while no other thread holds the lock, which is zero when it is free.
template <typename Body>
RUNNEL_ELEMENTWISE void WithLock([[maybe_unused]] int64_t* lock, Body body) {
#ifdef __CUDA_ARCH__
  auto* const word = reinterpret_cast<unsigned long long*>(lock);
  while (atomicCAS(word, 0ULL, 1ULL) != 0) __nanosleep(100);
  __threadfence();
  body();
  __threadfence();
  atomicExch(word, 0ULL);
#else
  body();
#endif
}

RUNNEL_ELEMENTWISE float FromFloat16(uint16_t bits) {
#ifdef __CUDA_ARCH__
  float value;
  asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
  return value;
#else
  return static_cast<float>(std::bit_cast<_Float16>(bits));
#endif
}

RUNNEL_ELEMENTWISE uint16_t ToFloat16(float value) {
#ifdef __CUDA_ARCH__
  uint16_t bits;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
  return bits;
#else
  return std::bit_cast<uint16_t>(static_cast<_Float16>(value));
#endif
}

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_FUNCTORS_INTRINSICS_H_

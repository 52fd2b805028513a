#ifndef RUNNEL_KERNELS_CPU_RANDOM_VARIATES_H_
#define RUNNEL_KERNELS_CPU_RANDOM_VARIATES_H_

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <type_traits>

#include "kernels/cpu/random/philox.h"

namespace runnel {

// The samples that one block of bits gives.
template <typename T>
using Variates = std::array<T, sizeof(Philox::Block) / sizeof(T)>;

// Floats take `bits` bits of each word.
template <typename T>
Variates<T> UniformVariates(const Philox::Block& x, int bits = 23) {
  if constexpr (std::is_same_v<T, double>) {
    return {UnitDouble(x[0], x[1]), UnitDouble(x[2], x[3])};
  } else {
    return {UnitFloat(x[0], bits), UnitFloat(x[1], bits), UnitFloat(x[2], bits),
            UnitFloat(x[3], bits)};
  }
}

// The Box-Muller transform.
template <typename T>
Variates<T> NormalVariates(const Philox::Block& block) {
  Variates<T> x = UniformVariates<T>(block);
  for (size_t i = 0; i < x.size(); i += 2) {
    const T radius = std::sqrt(-2 * std::log(std::max(x[i], static_cast<T>(1e-7))));
    const auto angle = static_cast<T>(2 * std::numbers::pi * x[i + 1]);
    x[i] = radius * std::sin(angle);
    x[i + 1] = radius * std::cos(angle);
  }
  return x;
}

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_RANDOM_VARIATES_H_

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

// Hands out the variates of a stream one by one, the last of each block first.
class Draws {
 public:
  explicit Draws(const Philox& stream) : stream_(stream) {}

  double Uniform() {
    if (uniforms_taken_++ % 2 == 1) return uniforms_[0];
    uniforms_ = UniformVariates<double>(stream_.Next());
    return uniforms_[1];
  }
  double Normal() {
    if (normals_taken_++ % 2 == 1) return normals_[0];
    normals_ = NormalVariates<double>(stream_.Next());
    return normals_[1];
  }

 private:
  Philox stream_;
  Variates<double> uniforms_ = {}, normals_ = {};
  int uniforms_taken_ = 0, normals_taken_ = 0;
};

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_RANDOM_VARIATES_H_

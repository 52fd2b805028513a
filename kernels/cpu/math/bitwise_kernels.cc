#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <type_traits>

#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/math/family.h"
#include "kernels/cpu/math/formula_kernels.h"

namespace runnel {

namespace {

template <typename T>
T ClampShift(T distance) {
  return std::clamp<T>(distance, 0, 8 * sizeof(T) - 1);
}

}  // namespace

void RegisterBitwiseKernels(KernelRegistry& kernels) {
  const FormulaKernels<int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t>
      add(kernels, 0.5);
  add.Binary("BitwiseAnd", []<typename T>(T x, T y) -> T { return x & y; });
  add.Binary("BitwiseOr", []<typename T>(T x, T y) -> T { return x | y; });
  add.Binary("BitwiseXor", []<typename T>(T x, T y) -> T { return x ^ y; });
  add.Binary("LeftShift", []<typename T>(T x, T y) -> T { return x << ClampShift(y); });
  add.Binary("RightShift", []<typename T>(T x, T y) -> T { return x >> ClampShift(y); });
  add.Unary("Invert", []<typename T>(T x) -> T { return ~x; });
  add.Unary("PopulationCount", []<typename T>(T x) -> uint8_t {
    return std::popcount(static_cast<std::make_unsigned_t<T>>(x));
  });
  FormulaKernels<float, double>(kernels, 4).Binary("NextAfter", [](auto x, auto y) {
    return std::nextafter(x, y);
  });
}

}  // namespace runnel

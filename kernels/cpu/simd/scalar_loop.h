#ifndef RUNNEL_KERNELS_CPU_SIMD_SCALAR_LOOP_H_
#define RUNNEL_KERNELS_CPU_SIMD_SCALAR_LOOP_H_

#include <cstdint>
#include <type_traits>

#include "kernels/cpu/simd/binary_loops.h"

namespace runnel {

// The `run` of a BinaryLoop that is compiled once, for an op or a dtype that is seldom hot.
template <typename Op, typename T>
const char* ScalarLoop(const RowOperand& x, const RowOperand& y, void* out, int64_t rows,
                       int64_t count) {
  const T *a = static_cast<const T*>(x.data), *b = static_cast<const T*>(y.data);
  auto* z = static_cast<decltype(Op::Apply(*a, *b))*>(out);
  for (; rows > 0; --rows, a += x.row_stride, b += y.row_stride, z += count) {
    for (int64_t i = 0; i < count; ++i) {
      if constexpr (std::is_integral_v<T> && requires { Op::kRejection; }) {
        if (Op::Rejects(b[i * y.step])) return Op::kRejection;
      }
      z[i] = Op::Apply(a[i * x.step], b[i * y.step]);
    }
  }
  return nullptr;
}

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_SIMD_SCALAR_LOOP_H_

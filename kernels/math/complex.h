#ifndef RUNNEL_KERNELS_MATH_COMPLEX_H_
#define RUNNEL_KERNELS_MATH_COMPLEX_H_

#include <complex>

#include "framework/tensor/data_type.h"

namespace runnel {

using Complex64 = std::complex<float>;
using Complex128 = std::complex<double>;

template <>
inline constexpr DataType kDataTypeOf<Complex64> = DataType::kComplex64;
template <>
inline constexpr DataType kDataTypeOf<Complex128> = DataType::kComplex128;

// The schoolbook product, as in TensorFlow. The standard one turns some NaNs back into infinities.
struct ComplexMul {
  template <typename T>
  static std::complex<T> Apply(std::complex<T> x, std::complex<T> y) {
    return {x.real() * y.real() - x.imag() * y.imag(), x.real() * y.imag() + x.imag() * y.real()};
  }
};

}  // namespace runnel

#endif  // RUNNEL_KERNELS_MATH_COMPLEX_H_

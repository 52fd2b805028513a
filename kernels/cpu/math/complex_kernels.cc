#include <cmath>
#include <complex>

#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/math/family.h"
#include "kernels/cpu/math/formula_kernels.h"
#include "kernels/math/complex.h"

namespace runnel {

namespace {

using ComplexKernels = FormulaKernels<Complex64, Complex128>;

template <typename T>
std::complex<T> Expm1(std::complex<T> z) {
  // exp(x) cos(y) - 1, in a form whose terms do not cancel near zero.
  const T growth = std::expm1(z.real()), half_sine = std::sin(z.imag() / 2);
  return {growth - 2 * (growth + 1) * half_sine * half_sine, (growth + 1) * std::sin(z.imag())};
}

template <typename Z>
Z Log1p(Z z) {
  // Kahan's correction for what adding one rounds away.
  const Z sum = z + Z(1), logarithm = std::log(sum);
  return sum == Z(1) || sum == logarithm ? z : z * (logarithm / (sum - Z(1)));
}

template <typename Z>
Z Sigmoid(Z z) {
  const Z power = std::exp(z);
  return std::isinf(power.real()) && power.imag() == 0 ? Z(1) : power / (power + Z(1));
}

void RegisterParts(KernelRegistry& kernels) {
  FormulaKernels<float, double>(kernels, 0.5).Binary("Complex", [](auto x, auto y) {
    return std::complex(x, y);
  });
  const ComplexKernels quick(kernels, 0.5), slow(kernels, 10);
  quick.Unary("Real", [](auto z) { return z.real(); });
  quick.Unary("Imag", [](auto z) { return z.imag(); });
  quick.Unary("Conj", [](auto z) { return std::conj(z); });
  slow.Unary("Angle", [](auto z) { return std::arg(z); });
  FormulaKernels<Complex128>(kernels, 10).Unary("ComplexAbs", [](Complex128 z) {
    return std::abs(z);
  });
  // Spectrograms spend time here. The squares of float32 values cannot overflow in float64.
  FormulaKernels<Complex64>(kernels, 2).Unary("ComplexAbs", [](Complex64 z) {
    const double x = z.real(), y = z.imag();
    return std::isinf(z.real()) || std::isinf(z.imag())
               ? INFINITY
               : static_cast<float>(std::sqrt(x * x + y * y));
  });
}

void RegisterArithmetic(KernelRegistry& kernels) {
  const ComplexKernels add(kernels, 4);
  add.Unary("Neg", [](auto z) { return -z; });
  add.Unary("Square", [](auto z) { return ComplexMul::Apply(z, z); });
  add.Unary("Sign", []<typename Z>(Z z) { return z == Z() ? Z() : z / std::abs(z); });
  for (const char* op : {"Reciprocal", "Inv"})
    add.Unary(op, []<typename Z>(Z z) { return Z(1) / z; });
  add.Binary("SquaredDifference",
             [](auto x, auto y) { return ComplexMul::Apply(x - y, std::conj(x - y)); });
  add.Binary("MulNoNan",
             []<typename Z>(Z x, Z y) { return y == Z() ? Z() : ComplexMul::Apply(x, y); });
  add.Binary("DivNoNan", []<typename Z>(Z x, Z y) {
    return y == Z() || ComplexMul::Apply(x, std::conj(y)) == Z() ? Z() : x / y;
  });
}

void RegisterFunctions(KernelRegistry& kernels) {
  const ComplexKernels add(kernels, 40);
  add.Binary("Pow", [](auto x, auto y) { return std::pow(x, y); });
  add.Unary("Sqrt", [](auto z) { return std::sqrt(z); });
  add.Unary("Rsqrt", []<typename Z>(Z z) { return Z(1) / std::sqrt(z); });
  add.Unary("Exp", [](auto z) { return std::exp(z); });
  add.Unary("Expm1", [](auto z) { return Expm1(z); });
  add.Unary("Log", [](auto z) { return std::log(z); });
  add.Unary("Log1p", [](auto z) { return Log1p(z); });
  add.Unary("Sigmoid", [](auto z) { return Sigmoid(z); });
  add.Unary("Sin", [](auto z) { return std::sin(z); });
  add.Unary("Cos", [](auto z) { return std::cos(z); });
  add.Unary("Tan", [](auto z) { return std::tan(z); });
  add.Unary("Asin", [](auto z) { return std::asin(z); });
  add.Unary("Acos", [](auto z) { return std::acos(z); });
  add.Unary("Atan", [](auto z) { return std::atan(z); });
  add.Unary("Sinh", [](auto z) { return std::sinh(z); });
  add.Unary("Cosh", [](auto z) { return std::cosh(z); });
  add.Unary("Tanh", [](auto z) { return std::tanh(z); });
  add.Unary("Asinh", [](auto z) { return std::asinh(z); });
  add.Unary("Acosh", [](auto z) { return std::acosh(z); });
  add.Unary("Atanh", [](auto z) { return std::atanh(z); });
}

}  // namespace

void RegisterComplexKernels(KernelRegistry& kernels) {
  RegisterParts(kernels);
  RegisterArithmetic(kernels);
  RegisterFunctions(kernels);
}

}  // namespace runnel

#include <cmath>
#include <limits>
#include <numbers>

#include "framework/base/parallel.h"
#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/math/family.h"
#include "kernels/cpu/math/formula_kernels.h"
#include "kernels/cpu/math/integral_functions.h"
#include "unsupported/Eigen/SpecialFunctions"

namespace runnel {

namespace {

namespace eigen = Eigen::numext;
using FloatKernels = FormulaKernels<float, double>;

template <typename T>
T Zeta(T s, T q) {
  // Eigen adds a term for each step from q up to zero, which could take years.
  const bool is_far = q < -1000 && q != std::floor(q) && s > 1 && s == std::floor(s);
  if (!is_far) return eigen::zeta(s, q);
  const T fraction = q - std::floor(q), sign = std::fmod(s, 2) == 0 ? 1 : -1;
  return eigen::zeta(s, fraction) + sign * (eigen::zeta(s, 1 - fraction) - eigen::zeta(s, 1 - q));
}

template <typename T>
T Polygamma(T n, T x) {
  if (n < 0 || n != std::floor(n)) return std::numeric_limits<T>::quiet_NaN();
  if (n == 0) return eigen::digamma(x);
  return std::pow(T(-1), n + 1) * std::exp(eigen::lgamma(n + 1)) * Zeta(n + 1, x);
}

template <typename T>
absl::Status Betainc(KernelContext& c) {
  const auto operand = [&](int input, int64_t index) {
    return c.input(input).data<T>()[c.input(input).rank() == 0 ? 0 : index];
  };
  ParallelFor(c.workers(), c.output(0).size(), 200, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i)
      c.output(0).data<T>()[i] = eigen::betainc(operand(0, i), operand(1, i), operand(2, i));
  });
  return absl::OkStatus();
}

void RegisterGammaFunctions(const FloatKernels& add) {
  add.Unary("Lgamma", [](auto x) { return eigen::lgamma(x); });
  add.Unary("Digamma", [](auto x) { return eigen::digamma(x); });
  add.Binary("Polygamma", [](auto n, auto x) { return Polygamma(n, x); });
  add.Binary("Zeta", [](auto s, auto q) { return Zeta(s, q); });
  add.Binary("Igamma", [](auto a, auto x) { return eigen::igamma(a, x); });
  add.Binary("Igammac", [](auto a, auto x) { return eigen::igammac(a, x); });
  add.Binary("IgammaGradA", [](auto a, auto x) { return eigen::igamma_der_a(a, x); });
  add.Binary("RandomGammaGrad", [](auto a, auto x) { return eigen::gamma_sample_der_alpha(a, x); });
}

void RegisterBesselFunctions(const FloatKernels& add) {
  add.Unary("BesselI0", [](auto x) { return eigen::bessel_i0(x); });
  add.Unary("BesselI0e", [](auto x) { return eigen::bessel_i0e(x); });
  add.Unary("BesselI1", [](auto x) { return eigen::bessel_i1(x); });
  add.Unary("BesselI1e", [](auto x) { return eigen::bessel_i1e(x); });
  add.Unary("BesselJ0", [](auto x) { return eigen::bessel_j0(x); });
  add.Unary("BesselJ1", [](auto x) { return eigen::bessel_j1(x); });
  add.Unary("BesselK0", [](auto x) { return eigen::bessel_k0(x); });
  add.Unary("BesselK0e", [](auto x) { return eigen::bessel_k0e(x); });
  add.Unary("BesselK1", [](auto x) { return eigen::bessel_k1(x); });
  add.Unary("BesselK1e", [](auto x) { return eigen::bessel_k1e(x); });
  add.Unary("BesselY0", [](auto x) { return eigen::bessel_y0(x); });
  add.Unary("BesselY1", [](auto x) { return eigen::bessel_y1(x); });
}

void RegisterIntegrals(const FloatKernels& add) {
  add.Unary("Ndtri", [](auto p) { return eigen::ndtri(p); });
  add.Unary("Erfinv", []<typename T>(T x) {
    return eigen::ndtri(x / 2 + T(0.5)) * (std::numbers::sqrt2_v<T> / 2);
  });
  add.Unary("Dawsn", []<typename T>(T x) -> T { return Dawson(x); });
  add.Unary("Expint", []<typename T>(T x) -> T { return ExponentialIntegral(x); });
  add.Unary("FresnelCos", []<typename T>(T x) -> T { return FresnelCosine(x); });
  add.Unary("FresnelSin", []<typename T>(T x) -> T { return FresnelSine(x); });
  add.Unary("Spence", []<typename T>(T x) -> T { return Spence(x); });
}

}  // namespace

void RegisterSpecialKernels(KernelRegistry& kernels) {
  const FloatKernels add(kernels, 50);
  RegisterGammaFunctions(add);
  RegisterBesselFunctions(add);
  RegisterIntegrals(add);
  kernels.Add("Betainc", Betainc<float>, Outputs::kAllocated, {DataType::kFloat32});
  kernels.Add("Betainc", Betainc<double>, Outputs::kAllocated, {DataType::kFloat64});
}

}  // namespace runnel

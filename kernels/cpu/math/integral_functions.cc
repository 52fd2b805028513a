#include "kernels/cpu/math/integral_functions.h"

#include <cmath>
#include <complex>
#include <limits>
#include <numbers>

namespace runnel {

namespace {

using std::numbers::pi;

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

// Sums term(0), term(1) and so on, until they no longer count.
template <typename Term>
auto SumSeries(Term term) {
  constexpr int kMostTerms = 200;
  constexpr double kNegligible = std::numeric_limits<double>::epsilon() / 2;
  auto sum = term(0);
  for (int n = 1; n < kMostTerms; ++n) {
    const auto next = term(n);
    sum += next;
    if (!(std::abs(next) > kNegligible * std::abs(sum))) break;
  }
  return sum;
}

// The integral of exp(a t^2) from 0 to x, given a x^2.
template <typename T>
T GaussianIntegral(double x, T exponent) {
  return SumSeries([power = T(x), exponent](int n) mutable {
    if (n > 0) power *= exponent / static_cast<double>(n);
    return power / (2.0 * n + 1);
  });
}

// The cosine integral is the real part, and the sine integral the imaginary one.
std::complex<double> Fresnel(double x) {
  using Complex = std::complex<double>;
  const double size = std::abs(x), phase = pi / 2 * x * x;
  if (size < 1.5) return GaussianIntegral(x, Complex(0, phase));
  const Complex limit(std::copysign(0.5, x), std::copysign(0.5, x));
  if (size > 36974) return limit;  // TensorFlow gives up on the ripple from here on.
  // The tail, by the continued fraction of erfc.
  constexpr int kDepth = 100;
  Complex fraction(4 * kDepth + 1, -2 * phase);
  for (int n = kDepth; n > 0; --n)
    fraction = Complex(4 * n - 3, -2 * phase) - 2.0 * n * (2 * n - 1) / fraction;
  return limit - x * Complex(std::cos(phase), std::sin(phase)) / fraction;
}

// For |x| <= 1/2.
double Dilogarithm(double x) {
  return SumSeries([power = 1.0, x](int n) mutable { return (power *= x) / ((n + 1) * (n + 1)); });
}

}  // namespace

// In this and the next, the asymptotic series takes over once its least term is negligible.
double Dawson(double x) {
  if (std::abs(x) < 6.5) return std::exp(-x * x) * GaussianIntegral(x, x * x);
  return SumSeries(
      [term = 0.5 / x, x](int n) mutable { return n == 0 ? term : term *= (n - 0.5) / (x * x); });
}

double ExponentialIntegral(double x) {
  if (x < 0) return kNan;
  if (x < 45) {
    return std::numbers::egamma + std::log(x) +
           SumSeries([power = 1.0, x](int n) mutable { return (power *= x / (n + 1)) / (n + 1); });
  }
  return std::exp(x) *
         SumSeries([term = 1 / x, x](int n) mutable { return n == 0 ? term : term *= n / x; });
}

double FresnelCosine(double x) { return Fresnel(x).real(); }

double FresnelSine(double x) { return Fresnel(x).imag(); }

double Spence(double x) {
  constexpr double kAtZero = pi * pi / 6;
  if (!(x >= 0)) return kNan;
  if (x == 0) return kAtZero;
  // Landen's and Euler's identities bring the argument near 1.
  const double logarithm = std::log(x), small = x > 1 ? 1 / x : x;
  const double value =
      small >= 0.5 ? Dilogarithm(1 - small)
                   : kAtZero + std::abs(logarithm) * std::log1p(-small) - Dilogarithm(small);
  return x > 1 ? -value - logarithm * logarithm / 2 : value;
}

}  // namespace runnel

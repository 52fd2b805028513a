#ifndef RUNNEL_KERNELS_MATH_FLOAT_MATH_H_
#define RUNNEL_KERNELS_MATH_FLOAT_MATH_H_

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

#include "kernels/math/elementwise.h"

// Elementary functions. The float32 ones are within 1e-6 of the exact value, relatively, and keep
// NaN and infinity. Their coefficients are minimax fits over the reduced ranges.
namespace runnel::math {

// The formulas are templates over F, which is float or the compiler's stand-in for a vector of
// them. A stand-in overloads the operators and these five functions.
template <typename A, typename B>
RUNNEL_ELEMENTWISE auto Select(bool condition, A if_true, B if_false) {
  return condition ? if_true : if_false;
}
RUNNEL_ELEMENTWISE float Absolute(float x) { return std::abs(x); }
RUNNEL_ELEMENTWISE int32_t Bits(float x) { return std::bit_cast<int32_t>(x); }
RUNNEL_ELEMENTWISE float FromBits(int32_t bits) { return std::bit_cast<float>(bits); }
RUNNEL_ELEMENTWISE float ToFloat(int32_t n) { return static_cast<float>(n); }

// AtLeast, AtMost and Clamp give NaN if `x` is NaN.
template <typename T, typename Bound>
RUNNEL_ELEMENTWISE T AtLeast(T x, Bound low) {
  return Select(low > x, low, x);
}
template <typename T, typename Bound>
RUNNEL_ELEMENTWISE T AtMost(T x, Bound high) {
  return Select(high < x, high, x);
}
template <typename T, typename Bound>
RUNNEL_ELEMENTWISE T Clamp(T x, Bound low, Bound high) {
  return AtMost(AtLeast(x, low), high);
}

// Evaluates a polynomial by Horner's rule. The coefficients go from the constant term up.
template <typename F, typename... Higher>
RUNNEL_ELEMENTWISE auto Polynomial([[maybe_unused]] F x, float constant, Higher... higher) {
  if constexpr (sizeof...(higher) == 0) {
    return constant;
  } else {
    return Polynomial(x, higher...) * x + constant;
  }
}

// ln 2 is split in two parts, so that the first times any exponent is exact.
inline constexpr float kLn2High = 0.693359375F, kLn2Low = -2.12194440e-4F;
inline constexpr float kInfinity = std::numeric_limits<float>::infinity();

// Returns exp(r) - 1 for |r| <= ln(2) / 2.
template <typename F>
RUNNEL_ELEMENTWISE F Expm1NearZero(F r) {
  return Polynomial(r, 0.5F, 0.166665435F, 0.0416662805F, 0.0083665736F, 0.00139464426F) * (r * r) +
         r;
}

template <typename F>
RUNNEL_ELEMENTWISE F Exp(F x) {
  constexpr float kRounder = 0x1.8p23F;  // Adding it leaves the nearest integer in the low bits.
  x = Clamp(x, -104.0F, 89.0F);
  const F shifted = x * 1.44269504F + kRounder, n = shifted - kRounder;
  const F r = (x - n * kLn2High) - n * kLn2Low;
  // 2^n in two factors, so that overflow and underflow happen in the multiplication.
  const auto exponent = Bits(shifted) - Bits(kRounder), half = exponent >> 1;
  const F first = FromBits((half + 127) << 23), second = FromBits((exponent - half + 127) << 23);
  return (Expm1NearZero(r) * first + first) * second;
}

template <typename F>
RUNNEL_ELEMENTWISE F Expm1(F x) {
  return Select(Absolute(x) < 0.3465F, Expm1NearZero(x), Exp(x) - 1);
}

template <typename F>
RUNNEL_ELEMENTWISE F Log(F x) {
  // x = 2^n (1 + r), with 1 + r between the square roots of 1/2 and 2.
  const auto bits = Bits(x), exponent = (bits - Bits(0.707106781F)) >> 23;
  const F r = FromBits(bits - exponent * (1 << 23)) - 1, n = ToFloat(exponent);
  const F tail = Polynomial(r, -0.499999821F, 0.333339334F, -0.250025839F, 0.199634731F,
                            -0.165517867F, 0.148837239F, -0.144269437F, 0.0897950903F);
  const F result = n * kLn2High + (n * kLn2Low + (tail * (r * r) + r));
  return Select(x > 0, Select(x < kInfinity, result, x),
                Select(x == 0, -kInfinity, x * std::numeric_limits<float>::quiet_NaN()));
}

template <typename F>
RUNNEL_ELEMENTWISE F Log1p(F x) {
  // The quotient undoes the rounding of the sum.
  const F sum = 1 + x, corrected = Log(sum) * (x / (sum - 1));
  return Select(sum == 1, x, Select(sum == kInfinity, x, corrected));
}

template <typename F>
RUNNEL_ELEMENTWISE F Tanh(F x) {
  // Past the bound the fit is just above 1, which the last clamp makes exact.
  x = Clamp(x, -9.5F, 9.5F);
  const F z = x * x;
  const F ratio =
      x * Polynomial(z, 1.0F, 0.133810297F, 0.00349559216F, 2.06091463e-05F, 1.33547404e-08F) /
      Polynomial(z, 1.0F, 0.467143446F, 0.0258769989F, 0.000328564143F, 7.77659238e-07F);
  return Clamp(ratio, -1.0F, 1.0F);
}

template <typename F>
RUNNEL_ELEMENTWISE F Erf(F x) {
  x = Clamp(x, -4.3F, 4.3F);
  const F z = x * x;
  const F ratio = x *
                  Polynomial(z, 1.12837911F, 0.193544984F, 0.0531017371F, 0.00388334179F,
                             0.000284566049F, 1.98678549e-06F) /
                  Polynomial(z, 1.0F, 0.504857302F, 0.115349971F, 0.0152072459F, 0.00118557096F,
                             3.74202136e-05F);
  return Clamp(ratio, -1.0F, 1.0F);
}

// For large x, the rounding of x * x costs Erfc one more digit than the other functions lose.
template <typename F>
RUNNEL_ELEMENTWISE F Erfc(F x) {
  const F t = 2 / (2 + Absolute(x));
  const F tail =
      Exp(-x * x) * t *
      Polynomial(t, 0.282065183F, 0.282842517F, 0.238773644F, 0.224906042F, -0.0963883251F,
                 0.417531282F, -0.6653651F, 0.425333232F, -0.121687777F, 0.0119892834F);
  return Select(x < 0, 2 - tail, tail);
}

RUNNEL_ELEMENTWISE double Absolute(double x) { return std::abs(x); }
RUNNEL_ELEMENTWISE double Exp(double x) { return std::exp(x); }
RUNNEL_ELEMENTWISE double Expm1(double x) { return std::expm1(x); }
RUNNEL_ELEMENTWISE double Log(double x) { return std::log(x); }
RUNNEL_ELEMENTWISE double Log1p(double x) { return std::log1p(x); }
RUNNEL_ELEMENTWISE double Tanh(double x) { return std::tanh(x); }
RUNNEL_ELEMENTWISE double Erf(double x) { return std::erf(x); }
RUNNEL_ELEMENTWISE double Erfc(double x) { return std::erfc(x); }

template <typename T>
RUNNEL_ELEMENTWISE T Sigmoid(T x) {
  return 1 / (1 + Exp(-x));
}

}  // namespace runnel::math

#endif  // RUNNEL_KERNELS_MATH_FLOAT_MATH_H_

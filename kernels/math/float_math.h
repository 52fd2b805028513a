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

// Each gives NaN if `x` is NaN.
template <typename T>
RUNNEL_ELEMENTWISE T AtLeast(T x, T low) {
  return low > x ? low : x;
}
template <typename T>
RUNNEL_ELEMENTWISE T AtMost(T x, T high) {
  return high < x ? high : x;
}
template <typename T>
RUNNEL_ELEMENTWISE T Clamp(T x, T low, T high) {
  return AtMost(AtLeast(x, low), high);
}

// Coefficients go from the constant term up.
template <typename... Higher>
RUNNEL_ELEMENTWISE float Polynomial([[maybe_unused]] float x, float constant, Higher... higher) {
  if constexpr (sizeof...(higher) == 0) {
    return constant;
  } else {
    return Polynomial(x, higher...) * x + constant;
  }
}

// ln 2 in two parts, of which the first times any exponent is exact.
inline constexpr float kLn2High = 0.693359375F, kLn2Low = -2.12194440e-4F;
inline constexpr float kInfinity = std::numeric_limits<float>::infinity();

// For |r| <= ln(2) / 2.
RUNNEL_ELEMENTWISE float Expm1NearZero(float r) {
  return Polynomial(r, 0.5F, 0.166665435F, 0.0416662805F, 0.0083665736F, 0.00139464426F) * (r * r) +
         r;
}

RUNNEL_ELEMENTWISE float Exp(float x) {
  constexpr float kRounder = 0x1.8p23F;  // Adding it leaves the nearest integer in the low bits.
  x = Clamp(x, -104.0F, 89.0F);
  const float shifted = x * 1.44269504F + kRounder, n = shifted - kRounder;
  const float r = (x - n * kLn2High) - n * kLn2Low;
  // 2^n in two factors, so that overflow and underflow happen in the multiplication.
  const int32_t exponent = std::bit_cast<int32_t>(shifted) - std::bit_cast<int32_t>(kRounder),
                half = exponent >> 1;
  const float first = std::bit_cast<float>((half + 127) << 23),
              second = std::bit_cast<float>((exponent - half + 127) << 23);
  return (Expm1NearZero(r) * first + first) * second;
}

RUNNEL_ELEMENTWISE float Expm1(float x) {
  const float near = Expm1NearZero(x), far = Exp(x) - 1;
  return std::abs(x) < 0.3465F ? near : far;
}

RUNNEL_ELEMENTWISE float Log(float x) {
  // x = 2^n (1 + r), with 1 + r between the square roots of 1/2 and 2.
  const int32_t bits = std::bit_cast<int32_t>(x),
                exponent = (bits - std::bit_cast<int32_t>(0.707106781F)) >> 23;
  const float r = std::bit_cast<float>(bits - exponent * (1 << 23)) - 1,
              n = static_cast<float>(exponent);
  const float tail = Polynomial(r, -0.499999821F, 0.333339334F, -0.250025839F, 0.199634731F,
                                -0.165517867F, 0.148837239F, -0.144269437F, 0.0897950903F);
  const float result = n * kLn2High + (n * kLn2Low + (tail * (r * r) + r));
  const float not_positive = x == 0 ? -kInfinity : std::numeric_limits<float>::quiet_NaN();
  return x > 0 ? (x < kInfinity ? result : x) : not_positive;
}

RUNNEL_ELEMENTWISE float Log1p(float x) {
  // The quotient undoes the rounding of the sum.
  const float sum = 1 + x, corrected = Log(sum) * (x / (sum - 1));
  return sum == 1 || sum == kInfinity ? x : corrected;
}

RUNNEL_ELEMENTWISE float Tanh(float x) {
  // Past the bound the fit is just above 1, which the last clamp makes exact.
  x = Clamp(x, -9.5F, 9.5F);
  const float z = x * x;
  const float ratio =
      x * Polynomial(z, 1.0F, 0.133810297F, 0.00349559216F, 2.06091463e-05F, 1.33547404e-08F) /
      Polynomial(z, 1.0F, 0.467143446F, 0.0258769989F, 0.000328564143F, 7.77659238e-07F);
  return Clamp(ratio, -1.0F, 1.0F);
}

RUNNEL_ELEMENTWISE float Erf(float x) {
  x = Clamp(x, -4.3F, 4.3F);
  const float z = x * x;
  const float ratio = x *
                      Polynomial(z, 1.12837911F, 0.193544984F, 0.0531017371F, 0.00388334179F,
                                 0.000284566049F, 1.98678549e-06F) /
                      Polynomial(z, 1.0F, 0.504857302F, 0.115349971F, 0.0152072459F, 0.00118557096F,
                                 3.74202136e-05F);
  return Clamp(ratio, -1.0F, 1.0F);
}

// Far out, the rounding of x * x costs it another digit.
RUNNEL_ELEMENTWISE float Erfc(float x) {
  const float t = 2 / (2 + std::abs(x));
  const float tail =
      Exp(-x * x) * t *
      Polynomial(t, 0.282065183F, 0.282842517F, 0.238773644F, 0.224906042F, -0.0963883251F,
                 0.417531282F, -0.6653651F, 0.425333232F, -0.121687777F, 0.0119892834F);
  return x < 0 ? 2 - tail : tail;
}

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

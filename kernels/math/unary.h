#ifndef RUNNEL_KERNELS_MATH_UNARY_H_
#define RUNNEL_KERNELS_MATH_UNARY_H_

#include <cmath>
#include <limits>
#include <type_traits>

#include "kernels/math/activations.h"
#include "kernels/math/float_math.h"

// What each op with one operand does to an element, for any device. `alpha` is LeakyRelu's slope.
namespace runnel::unary {

#define RUNNEL_UNARY(Name, ...)                                               \
  struct Name {                                                               \
    static constexpr const char* kName = #Name;                               \
    template <typename T>                                                     \
    RUNNEL_ELEMENTWISE static auto Apply(T x, [[maybe_unused]] float alpha) { \
      return __VA_ARGS__;                                                     \
    }                                                                         \
  }

template <typename T>
RUNNEL_ELEMENTWISE T Magnitude(T x) {
  if constexpr (std::is_integral_v<T>) {
    return x < 0 ? -x : x;
  } else {
    return std::abs(x);
  }
}

template <typename T>
RUNNEL_ELEMENTWISE T NearestEven(T x) {
  if constexpr (std::is_integral_v<T>) {
    return 0;  // As TensorFlow's kernel gives. Its Python API never applies the op to integers.
  } else {
    return std::rint(x);
  }
}

RUNNEL_UNARY(Abs, Magnitude(x));
RUNNEL_UNARY(Neg, -x);
RUNNEL_UNARY(Sign, x > 0 ? T(1) : x < 0 ? T(-1) : x);
RUNNEL_UNARY(Square, x* x);
RUNNEL_UNARY(Round, NearestEven(x));
RUNNEL_UNARY(Relu, math::Relu(x));
RUNNEL_UNARY(Relu6, math::Relu6(x));

RUNNEL_UNARY(Reciprocal, 1 / x);
RUNNEL_UNARY(Ceil, std::ceil(x));
RUNNEL_UNARY(Floor, std::floor(x));
RUNNEL_UNARY(Sqrt, std::sqrt(x));
RUNNEL_UNARY(Rsqrt, 1 / std::sqrt(x));
RUNNEL_UNARY(IsNan, x != x);
RUNNEL_UNARY(IsInf, std::abs(x) == std::numeric_limits<T>::infinity());
RUNNEL_UNARY(IsFinite, std::abs(x) < std::numeric_limits<T>::infinity());
RUNNEL_UNARY(LeakyRelu, math::LeakyRelu(x, alpha));
RUNNEL_UNARY(Softsign, math::Softsign(x));

RUNNEL_UNARY(Exp, math::Exp(x));
RUNNEL_UNARY(Expm1, math::Expm1(x));
RUNNEL_UNARY(Log, math::Log(x));
RUNNEL_UNARY(Log1p, math::Log1p(x));
RUNNEL_UNARY(Tanh, math::Tanh(x));
RUNNEL_UNARY(Sigmoid, math::Sigmoid(x));
RUNNEL_UNARY(Erf, math::Erf(x));
RUNNEL_UNARY(Erfc, math::Erfc(x));
RUNNEL_UNARY(Elu, math::Elu(x));
RUNNEL_UNARY(Selu, math::Selu(x));
RUNNEL_UNARY(Softplus, math::Softplus(x));
RUNNEL_UNARY(Swish, math::Swish(x));
RUNNEL_UNARY(Gelu, math::Gelu(x));
RUNNEL_UNARY(GeluTanh, math::GeluTanh(x));

RUNNEL_UNARY(Sin, std::sin(x));
RUNNEL_UNARY(Cos, std::cos(x));
RUNNEL_UNARY(Tan, std::tan(x));
RUNNEL_UNARY(Asin, std::asin(x));
RUNNEL_UNARY(Acos, std::acos(x));
RUNNEL_UNARY(Atan, std::atan(x));
RUNNEL_UNARY(Sinh, std::sinh(x));
RUNNEL_UNARY(Cosh, std::cosh(x));
RUNNEL_UNARY(Asinh, std::asinh(x));
RUNNEL_UNARY(Acosh, std::acosh(x));
RUNNEL_UNARY(Atanh, std::atanh(x));

RUNNEL_UNARY(LogicalNot, !x);

#undef RUNNEL_UNARY

}  // namespace runnel::unary

#endif  // RUNNEL_KERNELS_MATH_UNARY_H_

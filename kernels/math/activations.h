#ifndef RUNNEL_KERNELS_MATH_ACTIVATIONS_H_
#define RUNNEL_KERNELS_MATH_ACTIVATIONS_H_

#include <type_traits>

#include "kernels/math/float_math.h"

// The formulas of the activation functions, which the kernels and the compiler share so that both
// round alike. T is a number in a kernel, and lowering::Array in the compiler. Array overloads the
// operators and the functions that the formulas call, so that applying a formula builds its IR.
namespace runnel::math {

// Returns `number` in the type of the first argument.
template <typename T, typename Number>
  requires std::is_arithmetic_v<T>
RUNNEL_ELEMENTWISE T ConstantLike(T /*x*/, Number number) {
  return static_cast<T>(number);
}

template <typename T>
RUNNEL_ELEMENTWISE T Relu(T x) {
  return AtLeast(x, ConstantLike(x, 0));
}

template <typename T>
RUNNEL_ELEMENTWISE T Relu6(T x) {
  return AtMost(Relu(x), ConstantLike(x, 6));
}

template <typename T>
RUNNEL_ELEMENTWISE T LeakyRelu(T x, float alpha) {
  return Select(x > 0, x, x * ConstantLike(x, alpha));
}

template <typename T>
RUNNEL_ELEMENTWISE T Elu(T x) {
  return Relu(x) + Expm1(AtMost(x, ConstantLike(x, 0)));
}

template <typename T>
RUNNEL_ELEMENTWISE T Selu(T x) {
  return ConstantLike(x, 1.0507009873554805) * Relu(x) +
         ConstantLike(x, 1.7580993408473766) * Expm1(AtMost(x, ConstantLike(x, 0)));
}

template <typename T>
RUNNEL_ELEMENTWISE T Softplus(T x) {
  return Relu(x) + Log1p(Exp(-Absolute(x)));
}

template <typename T>
RUNNEL_ELEMENTWISE T Softsign(T x) {
  return x / (1 + Absolute(x));
}

template <typename T>
RUNNEL_ELEMENTWISE T Swish(T x) {
  return x * Sigmoid(x);
}

template <typename T>
RUNNEL_ELEMENTWISE T Gelu(T x) {
  return ConstantLike(x, 0.5) * x * (1 + Erf(x * ConstantLike(x, 0.7071067811865476)));
}

template <typename T>
RUNNEL_ELEMENTWISE T GeluTanh(T x) {
  return ConstantLike(x, 0.5) * x *
         (1 +
          Tanh(ConstantLike(x, 0.7978845608028654) * (x + ConstantLike(x, 0.044715) * x * x * x)));
}

}  // namespace runnel::math

#endif  // RUNNEL_KERNELS_MATH_ACTIVATIONS_H_

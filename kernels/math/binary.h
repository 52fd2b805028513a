#ifndef RUNNEL_KERNELS_MATH_BINARY_H_
#define RUNNEL_KERNELS_MATH_BINARY_H_

#include <cmath>
#include <limits>
#include <type_traits>

#include "kernels/math/float_math.h"

// What each op with two operands does to a pair of elements, for any device. An op that can fail on
// integers has `Rejects`, which tests the second operand, and `kRejection`.
namespace runnel::binary {

#define RUNNEL_BINARY(Name, ...)                     \
  struct Name {                                      \
    static constexpr const char* kName = #Name;      \
    template <typename T>                            \
    RUNNEL_ELEMENTWISE static auto Apply(T x, T y) { \
      return __VA_ARGS__;                            \
    }                                                \
  }

RUNNEL_BINARY(Add, x + y);
RUNNEL_BINARY(Sub, x - y);
RUNNEL_BINARY(Mul, x* y);
RUNNEL_BINARY(SquaredDifference, (x - y) * (x - y));
RUNNEL_BINARY(Maximum, y != y ? y : math::AtLeast(x, y));
RUNNEL_BINARY(Minimum, y != y ? y : math::AtMost(x, y));
RUNNEL_BINARY(DivNoNan, y == 0 ? T(0) : x / y);
RUNNEL_BINARY(MulNoNan, y == 0 ? T(0) : x * y);
RUNNEL_BINARY(Atan2, std::atan2(x, y));
RUNNEL_BINARY(Less, x < y);
RUNNEL_BINARY(LessEqual, x <= y);
RUNNEL_BINARY(Greater, x > y);
RUNNEL_BINARY(GreaterEqual, x >= y);
RUNNEL_BINARY(Equal, x == y);
RUNNEL_BINARY(NotEqual, x != y);
RUNNEL_BINARY(LogicalAnd, static_cast<bool>(x& y));
RUNNEL_BINARY(LogicalOr, static_cast<bool>(x | y));

#undef RUNNEL_BINARY

// The processor traps on the least integer over -1, so that divisor is handled apart.
struct Division {
  static constexpr const char* kRejection = "integer division by zero";
  template <typename T>
  RUNNEL_ELEMENTWISE static bool Rejects(T y) {
    return y == 0;
  }
};

struct Div : Division {
  static constexpr const char* kName = "Div";
  template <typename T>
  RUNNEL_ELEMENTWISE static T Apply(T x, T y) {
    if constexpr (std::is_integral_v<T> && std::is_signed_v<T>) {
      if (y == -1) return -x;
    }
    return x / y;
  }
};

struct TruncateDiv : Division {
  static constexpr const char* kName = "TruncateDiv";
  template <typename T>
  RUNNEL_ELEMENTWISE static T Apply(T x, T y) {
    if constexpr (std::is_integral_v<T>) {
      return Div::Apply(x, y);
    } else {
      return std::trunc(x / y);
    }
  }
};

struct TruncateMod : Division {
  static constexpr const char* kName = "TruncateMod";
  template <typename T>
  RUNNEL_ELEMENTWISE static T Apply(T x, T y) {
    if constexpr (std::is_integral_v<T>) {
      return std::is_signed_v<T> && y == T(-1) ? 0 : x % y;
    } else {
      return std::fmod(x, y);
    }
  }
};

struct FloorDiv : Division {
  static constexpr const char* kName = "FloorDiv";
  template <typename T>
  RUNNEL_ELEMENTWISE static T Apply(T x, T y) {
    if constexpr (std::is_integral_v<T>) {
      return Div::Apply(x, y) - (TruncateMod::Apply(x, y) != 0 && (x < 0) != (y < 0) ? 1 : 0);
    } else {
      return std::floor(x / y);
    }
  }
};

struct FloorMod : Division {
  static constexpr const char* kName = "FloorMod";
  template <typename T>
  RUNNEL_ELEMENTWISE static T Apply(T x, T y) {
    const T remainder = TruncateMod::Apply(x, y);
    return remainder != 0 && (remainder < 0) != (y < 0) ? remainder + y : remainder;
  }
};

struct Pow {
  static constexpr const char* kName = "Pow";
  static constexpr const char* kRejection = "integers cannot be raised to negative powers";
  template <typename T>
  RUNNEL_ELEMENTWISE static bool Rejects(T y) {
    return y < 0;
  }

  template <typename T>
  RUNNEL_ELEMENTWISE static T Apply(T x, T y) {
    if constexpr (std::is_integral_v<T>) {
      T power = 1;
      for (; y > 0; y /= 2, x *= x) power *= y % 2 == 1 ? x : 1;
      return power;
    } else {
      return y == 2 ? x * x : y == 3 ? x * x * x : std::pow(x, y);
    }
  }
};

// What reducing no elements with `Op` gives.
template <typename Op, typename T>
RUNNEL_ELEMENTWISE constexpr T IdentityOf() {
  using Limits = std::numeric_limits<T>;
  if constexpr (std::is_same_v<Op, Maximum>) {
    return Limits::has_infinity ? -Limits::infinity() : Limits::lowest();
  } else if constexpr (std::is_same_v<Op, Minimum>) {
    return Limits::has_infinity ? Limits::infinity() : Limits::max();
  } else {
    return std::is_same_v<Op, Mul> || std::is_same_v<Op, LogicalAnd> ? 1 : 0;
  }
}

}  // namespace runnel::binary

#endif  // RUNNEL_KERNELS_MATH_BINARY_H_

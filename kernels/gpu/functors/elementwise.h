#ifndef RUNNEL_KERNELS_GPU_FUNCTORS_ELEMENTWISE_H_
#define RUNNEL_KERNELS_GPU_FUNCTORS_ELEMENTWISE_H_

#include <cstdint>
#include <type_traits>

#include "kernels/gpu/functors/fault.h"
#include "kernels/gpu/functors/type_list.h"
#include "kernels/gpu/functors/walk.h"
#include "kernels/math/binary.h"
#include "kernels/math/unary.h"

namespace runnel::gpu {

// The op is a run-time value. All threads take the same branch, which costs little beside their
// loads, and the library holds one kernel for each dtype instead of hundreds.

template <typename T, typename Logical, typename Numeric, typename Floating>
using OpsFor = std::conditional_t<
    std::is_same_v<T, bool>, Logical,
    std::conditional_t<std::is_integral_v<T>, Numeric, Joined<Numeric, Floating>>>;

template <typename T>
struct Unary {
  using Ops =
      OpsFor<T, TypeList<unary::LogicalNot>,
             TypeList<unary::Abs, unary::Neg, unary::Sign, unary::Square, unary::Round, unary::Relu,
                      unary::Relu6>,
             TypeList<unary::Tanh, unary::Sigmoid, unary::Exp, unary::Log, unary::Sqrt,
                      unary::Rsqrt, unary::Reciprocal, unary::Ceil, unary::Floor, unary::IsNan,
                      unary::IsInf, unary::IsFinite, unary::LeakyRelu, unary::Softsign,
                      unary::Expm1, unary::Log1p, unary::Erf, unary::Erfc, unary::Elu, unary::Selu,
                      unary::Softplus, unary::Swish, unary::Gelu, unary::GeluTanh, unary::Sin,
                      unary::Cos, unary::Tan, unary::Asin, unary::Acos, unary::Atan, unary::Sinh,
                      unary::Cosh, unary::Asinh, unary::Acosh, unary::Atanh>>;

  RUNNEL_ELEMENTWISE void operator()(int64_t i) const {
    const T x = in[i];
    Ops::Visit(op, [&](auto which) {
      const auto y = decltype(which)::type::Apply(x, static_cast<float>(alpha));
      static_cast<std::remove_const_t<decltype(y)>*>(out)[i] = y;
    });
  }

  const T* in;
  void* out;
  int64_t op;
  double alpha;
};

template <typename Op, typename T>
concept MayReject = std::is_integral_v<T> && requires { Op::kRejection; };

template <typename T>
struct Binary {
  using Ops = OpsFor<
      T, TypeList<binary::LogicalAnd, binary::LogicalOr, binary::Equal, binary::NotEqual>,
      TypeList<binary::Add, binary::Mul, binary::Sub, binary::Div, binary::SquaredDifference,
               binary::Maximum, binary::Minimum, binary::Less, binary::LessEqual, binary::Greater,
               binary::GreaterEqual, binary::Equal, binary::NotEqual, binary::TruncateDiv,
               binary::FloorDiv, binary::FloorMod, binary::TruncateMod, binary::Pow>,
      TypeList<binary::DivNoNan, binary::MulNoNan, binary::Atan2>>;

  RUNNEL_ELEMENTWISE void operator()(int64_t i) const {
    const auto offsets = walk.At(i);
    const T a = x[offsets.of[0]], b = y[offsets.of[1]];
    Ops::Visit(op, [&](auto which) {
      using Op = typename decltype(which)::type;
      auto& result = static_cast<decltype(Op::Apply(a, b))*>(out)[i];
      if constexpr (MayReject<Op, T>) {
        if (Op::Rejects(b)) {
          result = 0;
          return fault.Report(i);
        }
      }
      result = Op::Apply(a, b);
    });
  }

  const T *x, *y;
  void* out;
  int64_t op;
  Fault fault;
  Walk<2> walk;
};

template <typename Unit>
struct Select {
  RUNNEL_ELEMENTWISE void operator()(int64_t i) const {
    const auto offsets = walk.At(i);
    out[i] = condition[offsets.of[0]] ? if_true[offsets.of[1]] : if_false[offsets.of[2]];
  }

  const bool* condition;
  const Unit *if_true, *if_false;
  Unit* out;
  Walk<3> walk;
};

template <typename T>
struct Clip {
  RUNNEL_ELEMENTWISE void operator()(int64_t i) const {
    const auto offsets = walk.At(i);
    out[i] = math::AtLeast(math::AtMost(x[offsets.of[0]], high[offsets.of[2]]), low[offsets.of[1]]);
  }

  const T *x, *low, *high;
  T* out;
  Walk<3> walk;
};

template <typename T>
struct Range {
  using Wide = std::conditional_t<std::is_floating_point_v<T>, double, int64_t>;

  RUNNEL_ELEMENTWISE void operator()(int64_t i) const {
    out[i] = i == 0 ? static_cast<T>(start)
                    : static_cast<T>(start) + static_cast<T>(i) * static_cast<T>(delta);
  }

  T* out;
  Wide start, delta;
};

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_FUNCTORS_ELEMENTWISE_H_

#include "compiler/ir/elements.h"

#include <cmath>
#include <type_traits>

#include "framework/ops/precision.h"
#include "framework/tensor/narrow_float.h"
#include "kernels/math/binary.h"
#include "kernels/math/convert.h"
#include "kernels/math/float_math.h"
#include "kernels/math/unary.h"

namespace runnel::ir {
namespace {

using enum Opcode;

template <typename T>
T Read(const Element& element) {
  return element.tensor->data<T>()[element.index];
}

template <typename T>
T ApplyReal(Opcode opcode, T x, T y) {
  switch (opcode) {
      // clang-format off
    case kFloor: return std::floor(x);
    case kCeil: return std::ceil(x);
    case kRound: return std::rint(x);
    case kTrunc: return std::trunc(x);
    case kSqrt: return std::sqrt(x);
    case kExp: return math::Exp(x);
    case kExpm1: return math::Expm1(x);
    case kLog: return math::Log(x);
    case kLog1p: return math::Log1p(x);
    case kTanh: return math::Tanh(x);
    case kErf: return math::Erf(x);
    case kErfc: return math::Erfc(x);
    case kSin: return std::sin(x);
    case kCos: return std::cos(x);
    case kTan: return std::tan(x);
    case kAsin: return std::asin(x);
    case kAcos: return std::acos(x);
    case kAtan: return std::atan(x);
    case kSinh: return std::sinh(x);
    case kCosh: return std::cosh(x);
    case kAsinh: return std::asinh(x);
    case kAcosh: return std::acosh(x);
    case kAtanh: return std::atanh(x);
    case kAtan2: return std::atan2(x, y);
    default: return std::pow(x, y);
      // clang-format on
  }
}

template <typename T>
T ApplyArithmetic(Opcode opcode, T x, T y) {
  const bool over_zero = std::is_integral_v<T> && y == 0;
  switch (opcode) {
      // clang-format off
    case kNeg: return -x;
    case kAbs: return unary::Magnitude(x);
    case kAdd: return x + y;
    case kSub: return x - y;
    case kMul: return x * y;
    case kDiv: return over_zero ? 0 : binary::Div::Apply(x, y);
    case kRem: return over_zero ? 0 : binary::TruncateMod::Apply(x, y);
    case kMax: return binary::Maximum::Apply(x, y);
    case kMin: return binary::Minimum::Apply(x, y);
    // clang-format on
    default:
      if constexpr (std::is_floating_point_v<T>) return ApplyReal(opcode, x, y);
      return 0;
  }
}

template <typename T>
bool ApplyPredicate(Opcode opcode, T x, T y) {
  switch (opcode) {
      // clang-format off
    case kNot: return !x;
    case kAnd: return x && y;
    case kOr: return x || y;
    case kEqual: return x == y;
    case kNotEqual: return x != y;
    case kLess: return x < y;
    default: return x <= y;
      // clang-format on
  }
}

template <typename From>
void Store(From value, Tensor& result, int64_t index) {
  if (kNarrowFloatTypes.contains(result.dtype())) {
    const float wide = math::Convert<float>(value);
    return NarrowFromFloat(result.dtype(), &wide, result.data<uint16_t>() + index, 1);
  }
  VisitValueType(result.dtype(),
                 [&]<typename To>() { result.data<To>()[index] = math::Convert<To>(value); });
}

template <typename From>
Tensor MakeScalar(DataType dtype, From value) {
  Tensor scalar = Tensor::Allocate(dtype, {}).value();
  Store(value, scalar, 0);
  return scalar;
}

}  // namespace

Tensor ScalarOf(DataType dtype, double value) { return MakeScalar(dtype, value); }
Tensor ScalarOf(DataType dtype, int64_t value) { return MakeScalar(dtype, value); }

Tensor IdentityOf(Opcode combiner, DataType dtype) {
  Tensor identity = ScalarOf(dtype, combiner == kMul || combiner == kAnd ? 1.0 : 0.0);
  VisitType<float, double, int32_t, int64_t>(dtype, [&]<typename T>() {
    if (combiner == kMax) *identity.data<T>() = binary::IdentityOf<binary::Maximum, T>();
    if (combiner == kMin) *identity.data<T>() = binary::IdentityOf<binary::Minimum, T>();
  });
  return identity;
}

double RealAt(const Tensor& tensor, int64_t index) {
  if (kNarrowFloatTypes.contains(tensor.dtype())) {
    float wide = 0;
    WidenToFloat(tensor.dtype(), tensor.data<uint16_t>() + index, &wide, 1);
    return wide;
  }
  double value = 0;
  VisitValueType(tensor.dtype(), [&]<typename T>() { value = Read<T>({&tensor, index}); });
  return value;
}

void ApplyToElements(Opcode opcode, std::span<const Element> operands, Tensor& result,
                     int64_t index) {
  const Element &first = operands.front(), &last = operands.back();
  if (opcode == kSelect) {
    const Element& chosen = operands[Read<bool>(first) ? 1 : 2];
    CopyElements(*chosen.tensor, chosen.index, result, index, 1);
  } else if (kNarrowFloatTypes.contains(first.tensor->dtype())) {
    WidenToFloat(first.tensor->dtype(), first.tensor->data<uint16_t>() + first.index,
                 result.data<float>() + index, 1);
  } else if (opcode == kConvert) {
    VisitValueType(first.tensor->dtype(),
                   [&]<typename T>() { Store(Read<T>(first), result, index); });
  } else if (opcode <= kLessEqual) {
    VisitValueType(first.tensor->dtype(), [&]<typename T>() {
      result.data<bool>()[index] = ApplyPredicate(opcode, Read<T>(first), Read<T>(last));
    });
  } else {
    VisitType<float, double, int32_t, int64_t>(result.dtype(), [&]<typename T>() {
      result.data<T>()[index] = ApplyArithmetic(opcode, Read<T>(first), Read<T>(last));
    });
  }
}

}  // namespace runnel::ir

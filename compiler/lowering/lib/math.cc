#include "compiler/lowering/lib/math.h"

#include <limits>

#include "compiler/lowering/lib/loops.h"
#include "compiler/lowering/lib/rearrange.h"

namespace runnel::lowering {
namespace {

using enum Opcode;

Array Relu(Array x) { return Max(x, x.Number(0)); }
Array Sigmoid(Array x) { return 1 / (1 + Apply(kExp, {-x})); }
Array NegativeExpm1(Array x) { return Apply(kExpm1, {Min(x, x.Number(0))}); }

Array CheckedDivisor(Array x, Array y) {
  if (y.is_integral() && x.size() != 0) Check(y != 0, "integer division by zero");
  return y;
}

Array RoundedUp(Array remainder, Array divisor) {
  return (remainder != 0) & ((remainder < 0) != (divisor < 0));
}

}  // namespace

Array Activate(Activation activation, Array x, float alpha) {
  switch (activation) {
    case Activation::kNone:
      break;
    case Activation::kRelu:
      return Relu(x);
    case Activation::kRelu6:
      return Min(Relu(x), x.Number(6));
    case Activation::kLeakyRelu:
      return Select(x > 0, x, x * alpha);
    case Activation::kElu:
      return Relu(x) + NegativeExpm1(x);
    case Activation::kTanh:
      return Apply(kTanh, {x});
    case Activation::kSigmoid:
      return Sigmoid(x);
    case Activation::kSwish:
      return x * Sigmoid(x);
    case Activation::kGelu:
      return 0.5 * x * (1 + Apply(kErf, {x * 0.7071067811865476}));
    case Activation::kGeluTanh:
      return 0.5 * x * (1 + Apply(kTanh, {0.7978845608028654 * (x + 0.044715 * x * x * x)}));
  }
  return x;
}

Array Normalize(Array x, Array rows, bool divides) {
  const auto row = [&](int64_t index) { return BroadcastTo(Slice(rows, 0, index, 1), x.dims()); };
  const Array centred = x - row(Epilogue::kMeanRow), scale = row(Epilogue::kScaleRow);
  return (divides ? centred / scale : centred * scale) + row(Epilogue::kOffsetRow);
}

Array Selu(Array x) { return 1.0507009873554805 * Relu(x) + 1.7580993408473766 * NegativeExpm1(x); }

Array Softplus(Array x) { return Relu(x) + Apply(kLog1p, {Apply(kExp, {-Apply(kAbs, {x})})}); }

Array IsFinite(Array x) { return Apply(kAbs, {x}) < std::numeric_limits<double>::infinity(); }

Array Divide(Array x, Array y) { return x / CheckedDivisor(x, y); }

Array Remainder(Array x, Array y) { return x % CheckedDivisor(x, y); }

Array FloorDivide(Array x, Array y) {
  if (!x.is_integral()) return Apply(kFloor, {x / y});
  return Divide(x, y) - Cast(RoundedUp(x % y, y), x.dtype());
}

Array FloorRemainder(Array x, Array y) {
  const Array remainder = Remainder(x, y);
  return Select(RoundedUp(remainder, y), remainder + y, remainder);
}

Array Power(Array x, Array y) {
  if (!x.is_integral()) return Apply(kPow, {x, y});
  Check(y >= 0, "an integer is raised to a negative power");
  const auto square_and_multiply = [](const Arrays& now) {
    const Array power = now[0], base = now[1], exponent = now[2];
    return Arrays{Select(exponent % 2 == 1, power * base, power), base * base, exponent / 2};
  };
  const auto has_bits = [](const Arrays& now) {
    return Reduce(kOr, now[2] > 0, AxisRange(0, now[2].rank()));
  };
  return WhileLoop({Splat(x.Number(1), x.dims()), x, y}, has_bits, square_and_multiply)[0];
}

}  // namespace runnel::lowering

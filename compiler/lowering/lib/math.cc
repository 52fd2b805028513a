#include "compiler/lowering/lib/math.h"

#include <limits>

#include "compiler/lowering/lib/loops.h"
#include "compiler/lowering/lib/rearrange.h"
#include "kernels/math/activations.h"

namespace runnel::lowering {

using enum Opcode;

// These overloads let Array stand in for a number in kernels/math/activations.h. They are static
// because argument-dependent lookup would not find them in an unnamed namespace.
static Array ConstantLike(Array x, double number) { return x.Number(number); }
static Array AtLeast(Array x, Array low) { return Max(x, low); }
static Array AtMost(Array x, Array high) { return Min(x, high); }
static Array Absolute(Array x) { return Apply(kAbs, {x}); }
static Array Exp(Array x) { return Apply(kExp, {x}); }
static Array Expm1(Array x) { return Apply(kExpm1, {x}); }
static Array Log1p(Array x) { return Apply(kLog1p, {x}); }
static Array Tanh(Array x) { return Apply(kTanh, {x}); }
static Array Erf(Array x) { return Apply(kErf, {x}); }

namespace {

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
      return math::Relu(x);
    case Activation::kRelu6:
      return math::Relu6(x);
    case Activation::kLeakyRelu:
      return math::LeakyRelu(x, alpha);
    case Activation::kElu:
      return math::Elu(x);
    case Activation::kTanh:
      return Tanh(x);
    case Activation::kSigmoid:
      return math::Sigmoid(x);
    case Activation::kSwish:
      return math::Swish(x);
    case Activation::kGelu:
      return math::Gelu(x);
    case Activation::kGeluTanh:
      return math::GeluTanh(x);
  }
  return x;
}

Array Normalize(Array x, Array rows, bool divides) {
  const auto row = [&](int64_t index) { return BroadcastTo(Slice(rows, 0, index, 1), x.dims()); };
  const Array centred = x - row(Epilogue::kMeanRow), scale = row(Epilogue::kScaleRow);
  return (divides ? centred / scale : centred * scale) + row(Epilogue::kOffsetRow);
}

Array Selu(Array x) { return math::Selu(x); }

Array Softplus(Array x) { return math::Softplus(x); }

Array Softsign(Array x) { return math::Softsign(x); }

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

#include "framework/ops/xla/elementwise.h"

#include <cmath>
#include <limits>

#include "framework/base/errors.h"
#include "framework/ops/typed_compositions.h"

namespace runnel::xla {
namespace {

using enum DataType;

bool IsInteger(const Value& x) { return kIntegerTypes.contains(x.dtype()); }
bool IsComplex(const Value& x) { return kComplexTypes.contains(x.dtype()); }
bool IsBool(const Value& x) { return x.dtype() == kBool; }

Value Cast(const Value& x, DataType dtype) {
  return x.dtype() == dtype ? x : Map("Cast", {x}, {{"DstT", dtype}});
}

Value WithSignedness(const Value& x, bool is_signed) {
  return IsInteger(x) ? Cast(x, IntegerType(ElementSize(x.dtype()), is_signed)) : x;
}

Value Wrapping(std::string_view op, const Values& operands) {
  return AvoidingUint64(operands, /*compares=*/false, [&](const Values& x) { return Map(op, x); });
}

// Follows arithmetic on sizes, as long as it stays clear of overflow.
template <typename Operator>
Value FollowSizes(const Value& result, const Value& x, const Value& y, Operator apply) {
  if (!kIndexTypes.contains(x.dtype()) || !x.elements().has_value() || !y.elements().has_value() ||
      x.elements()->size() != y.elements()->size())
    return result;
  const auto is_small = [](const Dim& dim) {
    return !dim.is_static() || dim.number() == static_cast<int32_t>(dim.number());
  };
  Dims elements;
  for (size_t i = 0; i < x.elements()->size(); ++i) {
    if (!is_small(elements.emplace_back(apply((*x.elements())[i], (*y.elements())[i]))))
      return result;
  }
  return result.WithElements(elements);
}

Value Saturate(const Value& x, DataType dtype) {
  Builder& b = x.builder();
  const Value wide = Cast(x, x.dtype() == kFloat64 ? kFloat64 : kFloat32);
  const int bits = 8 * static_cast<int>(ElementSize(dtype));
  const double limit = std::ldexp(1.0, IsUnsigned(dtype) ? bits : bits - 1);
  const Value least = wide.Number(IsUnsigned(dtype) ? 0 : -limit);
  const Value number = Select(NotEqual(wide, wide), wide.Number(0), wide);
  return Select(wide >= wide.Number(limit), Extreme(b, dtype, true),
                Cast(Map("Maximum", {number, least}), dtype));
}

// Returns `op` of integers, which is `by_zero` where the divisor is zero.
Value Divide(std::string_view op, const Value& x, const Value& y, const Value& by_zero) {
  if (y.Splat().value_or(0) != 0) return Map(op, {x, y});
  const Value is_zero = Equal(y, y.Number(0));
  return Select(is_zero, by_zero, Map(op, {x, Select(is_zero, y.Number(1), y)}));
}

Value Compare(std::string_view op, const Value& x, const Value& y) {
  if (IsComplex(x))
    return (Real(x) < Real(y)) |
           (Equal(Real(x), Real(y)) & Compare(op, Imaginary(x), Imaginary(y)));
  if (const std::optional<double> left = x.Splat(), right = y.Splat();
      kFloatTypes.contains(x.dtype()) && x.rank() + y.rank() == 0 && left.has_value() &&
      right.has_value())
    return Scalar(x.builder(), kBool, (op == "Less" ? *left < *right : *left <= *right) ? 1 : 0);
  const bool needs_key = IsBool(x) || x.dtype() == kUint64;
  return needs_key ? Map(op, {OrderKey(x), OrderKey(y)}) : Map(op, {x, y});
}

// Returns `shifted`, but zero where all bits have gone. TensorFlow's shifts clamp the distance
// instead.
Value ClearFarShifts(const Value& shifted, const Value& distance) {
  const auto bits = static_cast<double>(8 * ElementSize(distance.dtype()));
  if (const std::optional<double> known = distance.Splat(); known >= 0 && known < bits)
    return shifted;
  const Value as_unsigned = WithSignedness(distance, false);
  return Select(as_unsigned < as_unsigned.Number(bits), shifted, shifted.Number(0));
}

}  // namespace

bool IsUnsigned(DataType dtype) {
  return TypeSet{kUint8, kUint16, kUint32, kUint64}.contains(dtype);
}

DataType IntegerType(size_t bytes, bool is_signed) {
  if (is_signed) return bytes == 1 ? kInt8 : bytes == 2 ? kInt16 : bytes == 4 ? kInt32 : kInt64;
  return bytes == 1 ? kUint8 : bytes == 2 ? kUint16 : bytes == 4 ? kUint32 : kUint64;
}

Value Extreme(Builder& builder, DataType dtype, bool is_greatest) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  if (dtype == kBool) return Scalar(builder, dtype, is_greatest ? 1 : 0);
  if (!kIntegerTypes.contains(dtype))
    return Scalar(builder, dtype, is_greatest ? kInfinity : -kInfinity);
  const uint64_t least = IsUnsigned(dtype) ? 0 : uint64_t{1} << (8 * ElementSize(dtype) - 1);
  return Integer(builder, dtype, is_greatest ? ~least : least);
}

Value Convert(const Value& x, DataType dtype) {
  if (x.dtype() == dtype) return x;
  if (IsComplex(x) && !kComplexTypes.contains(dtype)) return Convert(Real(x), dtype);
  if (kFloatTypes.contains(x.dtype()) && kIntegerTypes.contains(dtype)) return Saturate(x, dtype);
  const std::optional<double> known = x.Splat();
  const bool is_exact = known.has_value() && *known == static_cast<float>(*known) &&
                        (!IsInteger(x) || std::abs(*known) < (1 << 24));
  if (is_exact && x.spans().empty()) return Broadcast(Scalar(x.builder(), dtype, *known), x.dims());
  const Value result = Cast(x, dtype);
  if (!kIndexTypes.contains(x.dtype()) || !kIndexTypes.contains(dtype)) return result;
  return FollowSizes(result, x, x, [](const Dim& size, const Dim& /*same*/) { return size; });
}

Value Bitcast(const Value& x, DataType dtype) {
  if (x.dtype() == dtype) return x;
  const size_t from = ElementSize(x.dtype()), to = ElementSize(dtype);
  if (from == to && IsInteger(x) && kIntegerTypes.contains(dtype)) return Cast(x, dtype);
  if (from == to) return Map("Bitcast", {x}, {{"type", dtype}});
  Dims dims = x.dims();
  if (from > to && to > 0) {
    dims.emplace_back(static_cast<int64_t>(from / to));
  } else if (!dims.empty()) {
    dims.pop_back();
  }
  return {x.builder(), x.builder().Add("Bitcast", {x.edge()}, {{"type", dtype}}), dims};
}

Value ReducePrecision(const Value& x, int64_t exponent_bits, int64_t mantissa_bits) {
  Builder& b = x.builder();
  if (!kFloatTypes.contains(x.dtype()) || exponent_bits < 1 || mantissa_bits < 0) {
    b.Fail(InvalidArgument("cannot reduce %v to %d bits of exponent and %d of mantissa", x.dtype(),
                           exponent_bits, mantissa_bits));
    return x;
  }
  const int width = 8 * static_cast<int>(ElementSize(x.dtype()));
  const int own_exponent = x.dtype() == kFloat64 ? 11 : x.dtype() == kFloat16 ? 5 : 8;
  const int own_mantissa = width - 1 - own_exponent;
  const DataType word = IntegerType(width / 8, false);
  const auto mask = [&](uint64_t bits) { return Integer(b, word, bits); };
  Value bits = Bitcast(x, word);
  if (mantissa_bits < own_mantissa) {
    // Adding just under half of the last place, plus that place's own bit, rounds ties to even.
    const int64_t dropped = own_mantissa - mantissa_bits;
    const uint64_t last = uint64_t{1} << dropped;
    const Value bias = ShiftRightLogical(bits & mask(last), mask(dropped)) + mask(last / 2 - 1);
    bits = (bits + bias) & mask(~(last - 1));
  }
  if (exponent_bits < own_exponent) {
    const uint64_t field = ((uint64_t{1} << own_exponent) - 1) << own_mantissa;
    const uint64_t own_bias = (uint64_t{1} << (own_exponent - 1)) - 1,
                   bias = (uint64_t{1} << (exponent_bits - 1)) - 1;
    const Value exponent = bits & mask(field), sign = bits & mask(uint64_t{1} << (width - 1));
    bits = Select(exponent > mask((own_bias + bias) << own_mantissa), sign | mask(field),
                  Select(exponent <= mask((own_bias - bias) << own_mantissa), sign, bits));
  }
  return Select(NotEqual(x, x), x, Bitcast(bits, x.dtype()));
}

Value operator+(const Value& x, const Value& y) {
  return IsBool(x) ? x | y : FollowSizes(Wrapping("AddV2", {x, y}), x, y, std::plus());
}

Value operator-(const Value& x, const Value& y) {
  return FollowSizes(Wrapping("Sub", {x, y}), x, y, std::minus());
}

Value operator*(const Value& x, const Value& y) {
  return IsBool(x) ? x & y : FollowSizes(Wrapping("Mul", {x, y}), x, y, std::multiplies());
}

Value Max(const Value& x, const Value& y) {
  if (IsComplex(x) || x.dtype() == kUint64) return Select(x > y, x, y);
  return IsBool(x) ? x | y : Map("Maximum", {x, y});
}

Value Min(const Value& x, const Value& y) {
  if (IsComplex(x) || x.dtype() == kUint64) return Select(x < y, x, y);
  return IsBool(x) ? x & y : Map("Minimum", {x, y});
}

Value operator-(const Value& x) { return Wrapping("Neg", {x}); }

Value operator/(const Value& x, const Value& y) {
  return IsInteger(x) ? Divide("TruncateDiv", x, y, x.Number(-1)) : Map("RealDiv", {x, y});
}

Value operator%(const Value& x, const Value& y) {
  return IsInteger(x) ? Divide("TruncateMod", x, y, x) : Map("TruncateMod", {x, y});
}

Value Power(const Value& x, const Value& y) {
  if (IsComplex(x)) return Select(Equal(y, y.Number(0)), x.Number(1), Map("Pow", {x, y}));
  if (!IsInteger(x) || IsUnsigned(x.dtype())) return Map("Pow", {x, y});
  // Under a negative exponent only 1 and -1 do not vanish, and only its parity matters to them.
  const Value is_negative = y < y.Number(0);
  const Value power = Map("Pow", {x, Select(is_negative, Abs(y % y.Number(2)), y)});
  return Select(is_negative & NotEqual(Abs(x), x.Number(1)), x.Number(0), power);
}

Value Atan2(const Value& y, const Value& x) {
  if (!IsComplex(x)) return Map("Atan2", {y, x});
  const Value i = Complex(Real(x).Number(0), Real(x).Number(1));
  return -i * Map("Log", {(x + i * y) / Map("Sqrt", {x * x + y * y})});
}

Value Abs(const Value& x) {
  if (IsComplex(x)) return Map("ComplexAbs", {x}, {{"Tout", PartType(x.dtype())}});
  return IsUnsigned(x.dtype()) ? x : Map("Abs", {x});
}

Value Cbrt(const Value& x) {
  if (IsComplex(x)) return Power(x, x.Number(1.0 / 3));
  // A third is inexact, so a step of Newton's method follows. It makes the roots of cubes exact.
  const Value wide = Cast(x, kFloat64), size = Abs(wide), guess = Power(size, wide.Number(1.0 / 3));
  const Value root = guess - (guess - size / (guess * guess)) / wide.Number(3);
  const Value is_ordinary = Map("IsFinite", {wide}) & NotEqual(wide, wide.Number(0));
  return Cast(Select(is_ordinary, root * Map("Sign", {wide}), wide), x.dtype());
}

Value RoundAwayFromZero(const Value& x) {
  const Value size = Abs(x), below = Map("Floor", {size});
  const Value rounded = Select(size - below >= x.Number(0.5), below + x.Number(1), below);
  return Select(Equal(x, x.Number(0)), x, rounded * Map("Sign", {x}));
}

Value Real(const Value& x) {
  return IsComplex(x) ? Map("Real", {x}, {{"Tout", PartType(x.dtype())}}) : x;
}

Value Imaginary(const Value& x) {
  if (!IsComplex(x)) return Broadcast(x.Number(0), x.dims());
  return Map("Imag", {x}, {{"Tout", PartType(x.dtype())}});
}

Value Complex(const Value& real, const Value& imaginary) {
  return Map("Complex", {real, imaginary},
             {{"Tout", real.dtype() == kFloat64 ? kComplex128 : kComplex64}});
}

Value Conjugate(const Value& x) { return IsComplex(x) ? Map("Conj", {x}) : x; }

Value operator<(const Value& x, const Value& y) { return Compare("Less", x, y); }
Value operator<=(const Value& x, const Value& y) { return Compare("LessEqual", x, y); }
Value Equal(const Value& x, const Value& y) { return Map("Equal", {x, y}); }
Value NotEqual(const Value& x, const Value& y) { return Map("NotEqual", {x, y}); }

Value OrderKey(const Value& x) {
  Builder& b = x.builder();
  if (x.dtype() == kUint64) return Cast(x, kInt64) + Extreme(b, kInt64, false);
  const DataType key = ElementSize(x.dtype()) == 8 || x.dtype() == kUint32 ? kInt64 : kInt32;
  if (!kFloatTypes.contains(x.dtype())) return Cast(x, key);
  const DataType word = IntegerType(ElementSize(x.dtype()), true);
  const Value bits = Cast(Bitcast(x, word), key), least = Cast(Extreme(b, word, false), key);
  return Select(bits < bits.Number(0), least - bits - bits.Number(1), bits);
}

Value AvoidingUint64(const Values& operands, bool compares,
                     absl::FunctionRef<Value(const Values&)> compute) {
  if (operands[0].dtype() != kUint64) return compute(operands);
  Values as_signed;
  for (const Value& x : operands) as_signed.push_back(compares ? OrderKey(x) : Cast(x, kInt64));
  const Value result = compute(as_signed);
  return Cast(compares ? result + Extreme(result.builder(), kInt64, false) : result, kUint64);
}

Value Select(const Value& condition, const Value& if_true, const Value& if_false) {
  const Value both = Map("SelectV2", {condition, if_true, if_false});
  const std::optional<double> known = condition.Splat();
  // jnp.var guards its divisor by a constant, and that must not split a normalization.
  const Value& chosen = known == 0 ? if_false : if_true;
  return known.has_value() && chosen.rank() == both.rank() ? chosen : both;
}

Value operator&(const Value& x, const Value& y) {
  return Map(IsBool(x) ? "LogicalAnd" : "BitwiseAnd", {x, y});
}

Value operator|(const Value& x, const Value& y) {
  return Map(IsBool(x) ? "LogicalOr" : "BitwiseOr", {x, y});
}

Value operator^(const Value& x, const Value& y) {
  return IsBool(x) ? NotEqual(x, y) : Map("BitwiseXor", {x, y});
}

Value operator~(const Value& x) { return IsBool(x) ? Map("LogicalNot", {x}) : x.Number(-1) - x; }

Value ShiftLeft(const Value& x, const Value& distance) {
  return ClearFarShifts(Map("LeftShift", {x, distance}), distance);
}

Value ShiftRightLogical(const Value& x, const Value& distance) {
  const Value shifted =
      Map("RightShift", {WithSignedness(x, false), WithSignedness(distance, false)});
  return ClearFarShifts(Cast(shifted, x.dtype()), distance);
}

Value ShiftRightArithmetic(const Value& x, const Value& distance) {
  const Value as_unsigned = WithSignedness(distance, false);
  const Value most = as_unsigned.Number(static_cast<double>(8 * ElementSize(x.dtype())) - 1);
  const Value clamped = WithSignedness(Min(as_unsigned, most), true);
  return Cast(Map("RightShift", {WithSignedness(x, true), clamped}), x.dtype());
}

Value PopulationCount(const Value& x) { return Cast(Map("PopulationCount", {x}), x.dtype()); }

Value CountLeadingZeros(const Value& x) {
  Value smeared = x;
  for (size_t distance = 1; distance < 8 * ElementSize(x.dtype()); distance *= 2)
    smeared = smeared | ShiftRightLogical(smeared, x.Number(static_cast<double>(distance)));
  return PopulationCount(~smeared);
}

}  // namespace runnel::xla

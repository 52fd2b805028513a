#include <utility>

#include "common_runtime/formats/stablehlo/importer.h"
#include "framework/base/errors.h"
#include "framework/ops/xla/elementwise.h"

namespace runnel::stablehlo {
namespace {

using Unary = Value (*)(const Value&);
using Binary = Value (*)(const Value&, const Value&);

// The operands from `first_alike` on must have one dtype.
Converter Elementwise(size_t arity, std::function<absl::StatusOr<Value>(Op&)> formula,
                      size_t first_alike = 0) {
  const auto build = [first_alike, formula = std::move(formula)](Op& op) -> Results {
    for (size_t i = first_alike + 1; i < op.operands().size(); ++i) {
      if (op.operand(i).dtype() != op.operand(first_alike).dtype())
        return InvalidArgument("its operands differ in dtype");
    }
    return One(formula(op));
  };
  return {.build = build, .least_operands = arity, .is_elementwise = true};
}

absl::StatusOr<Value> Constant(Op& op) {
  const Attribute* value = op.Find("value");
  if (value == nullptr || value->kind != Attribute::Kind::kTensor ||
      value->type->dtype != op.dtype() || op.dtype() == DataType::kInvalid)
    return InvalidArgument("its value is no tensor of its result's dtype");
  ASSIGN_OR_RETURN(Tensor stored, op.importer().ElementsOf(*value));
  const Dims dims = xla::ToDims(value->type->shape.dims());
  if (stored.size() != 1) return xla::Constant(op.builder(), stored);
  stored.Reshape({});
  return xla::Broadcast(xla::Constant(op.builder(), stored), dims);
}

absl::StatusOr<Value> Compare(Op& op) {
  constexpr int64_t kTotalOrder = 2;
  constexpr Binary kDirections[] = {xla::Equal, xla::NotEqual, xla::operator>=, xla::operator>,
                                    xla::operator<=, xla::operator<};
  const auto direction = static_cast<uint64_t>(op.Integer("comparison_direction"));
  if (direction >= std::size(kDirections)) return InvalidArgument("its direction is unknown");
  const Value &x = op.operand(0), &y = op.operand(1);
  if (op.Integer("compare_type") == kTotalOrder && kFloatTypes.contains(x.dtype()))
    return kDirections[direction](OrderKey(x), OrderKey(y));
  return kDirections[direction](x, y);
}

Value Sign(const Value& x) {
  return xla::IsUnsigned(x.dtype()) ? Min(x, x.Number(1)) : xla::Map("Sign", {x});
}

}  // namespace

void AddElementwiseConverters(Converters& converters) {
  constexpr std::pair<std::string_view, std::string_view> kSameAsTensorFlow[] = {
      {"ceil", "Ceil"},        {"cosine", "Cos"},
      {"exponential", "Exp"},  {"exponential_minus_one", "Expm1"},
      {"floor", "Floor"},      {"is_finite", "IsFinite"},
      {"log", "Log"},          {"log_plus_one", "Log1p"},
      {"logistic", "Sigmoid"}, {"round_nearest_even", "Rint"},
      {"rsqrt", "Rsqrt"},      {"sine", "Sin"},
      {"sqrt", "Sqrt"},        {"tan", "Tan"},
      {"tanh", "Tanh"}};
  for (const auto& [name, same] : kSameAsTensorFlow)
    converters[name] = Elementwise(1, [same](Op& op) { return xla::Map(same, {op.operand(0)}); });

  constexpr std::pair<std::string_view, Unary> kUnary[] = {
      {"abs", xla::Abs}, {"cbrt", xla::Cbrt}, {"count_leading_zeros", xla::CountLeadingZeros},
      {"imag", xla::Imaginary}, {"negate", static_cast<Unary>(xla::operator-)},
      {"not", xla::operator~},
       {"popcnt", xla::PopulationCount},
       {"real", xla::Real},
       {"round_nearest_afz", xla::RoundAwayFromZero},
       {"sign", Sign}};
  for (const auto& [name, formula] : kUnary)
    converters[name] = Elementwise(1, [formula](Op& op) { return formula(op.operand(0)); });

  constexpr std::pair<std::string_view, Binary> kBinary[] = {
      {"add", xla::operator+ },
       {"and", xla::operator& }, {"atan2", xla::Atan2}, {"complex", xla::Complex},
        {"divide", xla::operator/ }, {"maximum", xla::Max}, {"minimum", xla::Min},
         {"multiply", xla::operator* },
          {"or", xla::operator| }, {"power", xla::Power},
           {"remainder", xla::operator% }, {"shift_left", xla::ShiftLeft},
            {"shift_right_arithmetic", xla::ShiftRightArithmetic},
            {"shift_right_logical", xla::ShiftRightLogical},
            {"subtract", static_cast<Binary>(xla::operator-)}, {"xor", xla::operator^ } };
  for (const auto& [name, formula] : kBinary) {
    converters[name] =
        Elementwise(2, [formula](Op& op) { return formula(op.operand(0), op.operand(1)); });
  }

  converters["bitcast_convert"] =
      Elementwise(1, [](Op& op) { return Bitcast(op.operand(0), op.dtype()); });
  converters["clamp"] =
      Elementwise(3, [](Op& op) { return Min(Max(op.operand(1), op.operand(0)), op.operand(2)); });
  converters["compare"] = Elementwise(2, Compare);
  converters["constant"] = Elementwise(0, Constant);
  converters["convert"] = Elementwise(1, [](Op& op) { return Convert(op.operand(0), op.dtype()); });
  converters["reduce_precision"] = Elementwise(1, [](Op& op) {
    return ReducePrecision(op.operand(0), op.Integer("exponent_bits"), op.Integer("mantissa_bits"));
  });
  converters["select"] = Elementwise(
      3, [](Op& op) { return Select(op.operand(0), op.operand(1), op.operand(2)); },
      /*first_alike=*/1);
}

}  // namespace runnel::stablehlo

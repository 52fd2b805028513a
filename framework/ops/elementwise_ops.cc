#include "framework/ops/elementwise_ops.h"

#include <array>

#include "framework/base/errors.h"
#include "framework/graph/graph_builder.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/broadcast_plan.h"
#include "framework/ops/typed_compositions.h"

namespace runnel {
namespace {

absl::Status BroadcastOperands(ShapeContext& c, std::span<const Shape> operands) {
  Shape result = operands[0];
  for (const Shape& operand : operands.subspan(1)) {
    const std::optional<Shape> joint = Broadcast(result, operand);
    if (!joint.has_value())
      return InvalidArgument("incompatible shapes: %v and %v do not broadcast", result, operand);
    result = *joint;
  }
  c.set_output(0, result);
  if (c.is_concrete()) c.SetPlan(BroadcastPlan::Make(result, operands));
  return absl::OkStatus();
}

// Shapes that do not broadcast may give a scalar. The plan is then left empty.
absl::Status EqualityShape(ShapeContext& c) {
  if (c.attr("incompatible_shape_error").boolean() || c.input(0).is_scalar() ||
      c.input(1).is_scalar())
    return BroadcastShape(c);
  if (!c.is_concrete() || BroadcastShape(c).ok()) return absl::OkStatus();
  c.NewPlan<BroadcastPlan>();
  return ScalarOutputs(c);
}

absl::Status BiasAddShape(ShapeContext& c) {
  const Shape &value = c.input(0), &bias = c.input(1);
  RETURN_IF_ERROR(c.RequireMinRank(0, 2, "value"));
  RETURN_IF_ERROR(c.RequireRank(1, 1, "bias"));
  const std::string& format = c.attr("data_format").text();
  const int axis = format == "NCHW" ? 1 : value.rank() - 1;
  if (!Compatible(value.dim(axis), bias.dim(0))) {
    return InvalidArgument("bias %v must match axis %d of value %v in %s", bias, axis, value,
                           format);
  }
  Shape aligned = bias;
  while (aligned.rank() < value.rank() - axis) aligned.Append(1);
  return BroadcastOperands(c, std::array{value, aligned});
}

absl::Status SelectShape(ShapeContext& c) {
  const std::optional<Shape> values = Unify(c.input(1), c.input(2));
  if (!values.has_value())
    return InvalidArgument("the two choices differ in shape: %v and %v", c.input(1), c.input(2));
  Shape condition = c.input(0);
  const bool picks_rows = condition.rank() == 1 && values->rank() > 1;
  if (!condition.is_scalar() &&
      !Compatible(condition, picks_rows ? values->Slice(0, 1) : *values)) {
    return InvalidArgument("condition %v must be a scalar, or match %v or its first axis",
                           condition, *values);
  }
  while (condition.rank() < values->rank()) condition.Append(1);
  return BroadcastOperands(c, std::array{condition, *values, *values});
}

absl::Status ClipShape(ShapeContext& c) {
  for (const int bound : {1, 2}) {
    if (!c.input(bound).is_scalar() && !Compatible(c.input(bound), c.input(0))) {
      return InvalidArgument("a bound must be a scalar or have shape %v, not %v", c.input(0),
                             c.input(bound));
    }
  }
  return BroadcastShape(c);
}

absl::Status AddNShape(ShapeContext& c) {
  if (c.num_inputs() < 1) return InvalidArgument("there is nothing to add");
  c.set_output(0, c.input(0));
  for (int i = 1; i < c.num_inputs(); ++i) {
    const std::optional<Shape> unified = Unify(c.output(0), c.input(i));
    if (!unified.has_value())
      return InvalidArgument("the terms differ in shape: %v and %v", c.output(0), c.input(i));
    c.set_output(0, *unified);
  }
  return absl::OkStatus();
}

void ComposeBiasAddV1(Composer& c) { c.SetOutputs({c.Add("BiasAdd", {c.input(0), c.input(1)})}); }

// A quotient of narrow floats is rounded to their dtype before it is rounded to an integer.
void ComposeNarrowQuotient(Composer& c) {
  const DataType dtype = c.attr("T").type();
  if (dtype != DataType::kFloat16 && dtype != DataType::kBfloat16) return;
  const Edge quotient = CastTo(c, DataType::kFloat32, c.Add("RealDiv", {c.input(0), c.input(1)}));
  c.SetOutputs(
      {CastTo(c, dtype, c.Add(c.node().op, {quotient, NumberOf(c, DataType::kFloat32, 1)}))});
}

void DefineUnaryOps(OpRegistry& ops) {
  const auto define = [&](std::initializer_list<const char*> names, std::string_view signature,
                          std::string_view types) {
    for (const char* name : names)
      ops.Define(name, signature).Attrs({types}).Shapes(SameShapeAsInput).Widens();
  };
  constexpr std::string_view kMath = "(x: T) -> (y: T)",
                             kActivation = "(features: T) -> (activations: T)";
  define({"Abs"}, kMath, "T: real");
  define({"Neg", "Sign", "Square", "Round", "Reciprocal", "Inv"}, kMath, "T: numeric");
  define({"Ceil", "Floor", "Rint", "Erf", "Erfc"}, kMath, "T: floating");
  define({"Sqrt", "Rsqrt", "Exp", "Expm1", "Log", "Log1p", "Sigmoid", "Sin", "Cos", "Tan", "Asin",
          "Acos", "Atan", "Sinh", "Cosh", "Tanh", "Asinh", "Acosh", "Atanh"},
         kMath, "T: inexact");
  define({"IsFinite", "IsInf", "IsNan"}, "(x: T) -> (y: bool)", "T: floating");
  define({"Relu", "Relu6"}, kActivation, "T: real");
  define({"Elu", "Selu", "Softplus", "Softsign"}, kActivation, "T: floating");
  ops.Define("LeakyRelu", kActivation)
      .Attrs({"T: floating = float32", "alpha: float = 0.2"})
      .Shapes(SameShapeAsInput)
      .Widens();
  ops.Define("LogicalNot", "(x: bool) -> (y: bool)").Shapes(SameShapeAsInput);
}

void DefineBinaryOps(OpRegistry& ops) {
  const auto define = [&](std::initializer_list<const char*> names, std::string_view signature,
                          std::string_view types) {
    for (const char* name : names)
      ops.Define(name, signature).Attrs({types}).Shapes(BroadcastShape).Widens();
  };
  constexpr std::string_view kMath = "(x: T, y: T) -> (z: T)",
                             kComparison = "(x: T, y: T) -> (z: bool)";
  define({"Add"}, kMath, "T: type");
  define({"AddV2", "Sub", "Mul", "Div", "RealDiv", "Pow", "SquaredDifference"}, kMath,
         "T: numeric");
  for (const char* name : {"FloorDiv", "TruncateDiv"}) {
    ops.Define(name, kMath)
        .Attrs({"T: numeric"})
        .Shapes(BroadcastShape)
        .Widens()
        .ComposedBy(ComposeNarrowQuotient);
  }
  define({"FloorMod", "Mod", "TruncateMod", "Maximum", "Minimum"}, kMath, "T: real");
  define({"DivNoNan", "MulNoNan"}, kMath, "T: inexact");
  define({"Atan2"}, "(y: T, x: T) -> (z: T)", "T: floating");
  define({"Less", "LessEqual", "Greater", "GreaterEqual"}, kComparison, "T: real");
  for (const char* name : {"Equal", "NotEqual"}) {
    ops.Define(name, kComparison)
        .Attrs({"incompatible_shape_error: bool = true"})
        .Shapes(EqualityShape)
        .Widens();
  }
  for (const char* name : {"LogicalAnd", "LogicalOr"})
    ops.Define(name, "(x: bool, y: bool) -> (z: bool)").Shapes(BroadcastShape);
  ops.Define("BiasAdd", "(value: T, bias: T) -> (output: T)")
      .Attrs({"T: numeric", "data_format: {NHWC, NCHW} = NHWC"})
      .Shapes(BiasAddShape)
      .Widens();
  ops.Define("BiasAddV1", "(value: T, bias: T) -> (output: T)")
      .Shapes(BiasAddShape)
      .ComposedBy(ComposeBiasAddV1);
}

}  // namespace

absl::Status BroadcastShape(ShapeContext& c) {
  if (c.num_inputs() == 2) return BroadcastOperands(c, std::array{c.input(0), c.input(1)});
  return BroadcastOperands(c, std::array{c.input(0), c.input(1), c.input(2)});
}

void DefineElementwiseOps(OpRegistry& ops) {
  DefineUnaryOps(ops);
  DefineBinaryOps(ops);
  ops.Define("Select", "(condition: bool, t: T, e: T) -> (output: T)").Shapes(SelectShape);
  ops.Define("SelectV2", "(condition: bool, t: T, e: T) -> (output: T)").Shapes(BroadcastShape);
  ops.Define("ClipByValue", "(t: T, clip_value_min: T, clip_value_max: T) -> (output: T)")
      .Attrs({"T: numeric"})
      .Shapes(ClipShape)
      .Widens();
  ops.Define("AddN", "(inputs: N * T) -> (sum: T)").Shapes(AddNShape).WithUnknownRanks().Widens();
}

}  // namespace runnel

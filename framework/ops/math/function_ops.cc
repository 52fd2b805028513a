#include <initializer_list>
#include <optional>
#include <string_view>

#include "framework/base/errors.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/elementwise_ops.h"
#include "framework/ops/math/family.h"
#include "framework/ops/typed_compositions.h"

namespace runnel {

namespace {

constexpr std::string_view kUnary = "(x: T) -> (y: T)", kBinary = "(x: T, y: T) -> (z: T)";

absl::Status BetaincShape(ShapeContext& c) {
  Shape shape = Shape::UnknownRank();
  for (int i = 0; i < c.num_inputs(); ++i) {
    if (c.input(i).is_scalar()) continue;
    const std::optional<Shape> unified = Unify(shape, c.input(i));
    if (!unified.has_value())
      return InvalidArgument("operands that are not scalars must agree, unlike %v and %v", shape,
                             c.input(i));
    shape = *unified;
  }
  return BroadcastShape(c);
}

// Xdivy, Xlogy and Xlog1py are zero wherever x is, whatever y is.
void ComposeZeroWhereXIs(Composer& c) {
  const Edge x = c.input(0), y = c.input(1), zero = NumberOf(c, x.dtype(), 0);
  const Edge value = c.node().Is("Xdivy")
                         ? c.Add("RealDiv", {x, y})
                         : c.Add("Mul", {x, c.Add(c.node().Is("Xlogy") ? "Log" : "Log1p", {y})});
  c.SetOutputs({c.Add("SelectV2", {c.Add("Equal", {x, zero}), zero, value})});
}

void ComposeApproximateEqual(Composer& c) {
  // As in TensorFlow, a graph may have the op for other numbers, but no kernel runs it.
  if (!kFloatTypes.contains(c.attr("T").type())) return;
  // Unlike Sub, AddN insists on equal shapes.
  const Edge difference = c.Add("AddN", {c.input(0), c.Add("Neg", {c.input(1)})});
  const Edge tolerance = NumberOf(c, c.attr("T").type(), c.attr("tolerance").real());
  c.SetOutputs({c.Add("LessEqual", {c.Add("Abs", {difference}), tolerance})});
}

void ComposeAccumulateN(Composer& c) { c.SetOutputs({c.Add("AddN", c.node().inputs)}); }

void DefineSpecialFunctions(OpRegistry& ops) {
  const auto define = [&](std::initializer_list<const char*> names, std::string_view signature,
                          absl::Status (*shapes)(ShapeContext&)) {
    for (const char* name : names)
      ops.Define(name, signature).Attrs({"T: floating"}).Shapes(shapes).Widens();
  };
  define({"Lgamma", "Digamma", "Erfinv", "Ndtri", "Dawsn", "Expint", "FresnelCos", "FresnelSin",
          "Spence"},
         kUnary, SameShapeAsInput);
  define({"BesselI0", "BesselI0e", "BesselI1", "BesselI1e", "BesselJ0", "BesselJ1", "BesselK0",
          "BesselK0e", "BesselK1", "BesselK1e", "BesselY0", "BesselY1"},
         kUnary, SameShapeAsInput);
  define({"Igamma", "Igammac", "IgammaGradA", "Polygamma"}, "(a: T, x: T) -> (z: T)",
         BroadcastShape);
  define({"RandomGammaGrad"}, "(alpha: T, sample: T) -> (output: T)", BroadcastShape);
  define({"Zeta"}, "(x: T, q: T) -> (z: T)", BroadcastShape);
  define({"Betainc"}, "(a: T, b: T, x: T) -> (z: T)", BetaincShape);
}

void DefineBitwiseOps(OpRegistry& ops) {
  for (const char* name : {"BitwiseAnd", "BitwiseOr", "BitwiseXor", "LeftShift", "RightShift"})
    ops.Define(name, kBinary).Attrs({"T: integer"}).Shapes(BroadcastShape);
  ops.Define("Invert", kUnary).Attrs({"T: integer"}).Shapes(SameShapeAsInput);
  ops.Define("PopulationCount", "(x: T) -> (y: uint8)")
      .Attrs({"T: integer"})
      .Shapes(SameShapeAsInput);
}

}  // namespace

void DefineFunctionOps(OpRegistry& ops) {
  DefineSpecialFunctions(ops);
  DefineBitwiseOps(ops);
  for (const char* name : {"Xdivy", "Xlogy", "Xlog1py"})
    ops.Define(name, kBinary).Attrs({"T: inexact"}).ComposedBy(ComposeZeroWhereXIs);
  ops.Define("NextAfter", "(x1: T, x2: T) -> (output: T)")
      .Attrs({"T: floating = float32"})
      .Shapes(BroadcastShape);
  ops.Define("ApproximateEqual", "(x: T, y: T) -> (z: bool)")
      .Attrs({"T: numeric", "tolerance: float = 1e-5"})
      .ComposedBy(ComposeApproximateEqual);
  ops.Define("AccumulateNV2", "(inputs: N * T) -> (sum: T)")
      .Attrs({"T: numeric", "shape: shape"})
      .ComposedBy(ComposeAccumulateN);
}

}  // namespace runnel

#include "framework/base/errors.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/elementwise_ops.h"
#include "framework/ops/math/family.h"
#include "framework/ops/typed_compositions.h"

namespace runnel {

namespace {

absl::Status CheckPartType(DataType whole, DataType part) {
  if (kComplexTypes.contains(whole) && PartType(whole) == part) return absl::OkStatus();
  return InvalidArgument("%v is not the complex dtype with parts of %v", whole, part);
}

absl::Status ComplexShape(ShapeContext& c) {
  RETURN_IF_ERROR(CheckPartType(c.attr("Tout").type(), c.attr("T").type()));
  return BroadcastShape(c);
}

absl::Status PartShape(ShapeContext& c) {
  RETURN_IF_ERROR(CheckPartType(c.attr("T").type(), c.attr("Tout").type()));
  return SameShapeAsInput(c);
}

void ComposeConjugateTranspose(Composer& c) {
  c.SetOutputs({ConjugateOf(c, c.Add("Transpose", {c.input(0), c.input(1)}))});
}

}  // namespace

void DefineComplexOps(OpRegistry& ops) {
  ops.Define("Complex", "(real: T, imag: T) -> (out: Tout)")
      .Attrs({"T: floating = float32", "Tout: inexact = complex64"})
      .Shapes(ComplexShape);
  for (const std::string_view name : {"Real", "Imag", "Angle", "ComplexAbs"}) {
    ops.Define(name, name == "ComplexAbs" ? "(x: T) -> (y: Tout)" : "(input: T) -> (output: Tout)")
        .Attrs({"T: inexact = complex64", "Tout: floating = float32"})
        .Shapes(PartShape);
  }
  ops.Define("Conj", "(input: T) -> (output: T)")
      .Attrs({"T: type = complex64"})
      .Shapes(SameShapeAsInput);
  ops.Define("ConjugateTranspose", "(x: T, perm: Tperm) -> (y: T)")
      .Attrs({"Tperm: index = int32"})
      .ComposedBy(ComposeConjugateTranspose);
}

}  // namespace runnel

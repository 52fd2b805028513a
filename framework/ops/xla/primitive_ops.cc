#include <algorithm>
#include <span>
#include <vector>

#include "framework/base/errors.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/linalg/matrix_batch.h"
#include "framework/ops/xla/family.h"
#include "framework/ops/xla/primitives.h"

namespace runnel {
namespace {

using Sizes = std::span<const MatrixSize>;
using Shapes = std::vector<Shape>;

absl::Status AssertionShapes(ShapeContext& c) {
  for (int i = 0; i < c.num_inputs(); ++i) RETURN_IF_ERROR(c.RequireRank(i, 0, "each operand"));
  return absl::OkStatus();
}

absl::Status RandomBitsShapes(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireRank(0, 0, "the algorithm"));
  RETURN_IF_ERROR(c.RequireRank(1, 1, "the state"));
  RETURN_IF_ERROR(c.RequireRank(2, 1, "the shape"));
  if (!Compatible(c.input(1).dim(0), 2) && !Compatible(c.input(1).dim(0), 3))
    return InvalidArgument("the state must have 2 or 3 words, not %v", c.input(1));
  ASSIGN_OR_RETURN(const Shape shape, c.ShapeValue(2, "the shape"));
  c.set_output(0, c.input(1));
  c.set_output(1, shape);
  return absl::OkStatus();
}

// The packed factors, and a number for each step of the elimination.
MatrixShapes FactorShapes(const ShapeContext& /*c*/, Sizes inputs) {
  const auto [m, n] = inputs[0];
  return Shapes{{m, n}, {std::min(m, n)}};
}

MatrixShapes ProductShapes(const ShapeContext& c, Sizes inputs) {
  const auto [m, n] = inputs[0];
  if (c.is_concrete() && (inputs[1].rows != 1 || inputs[1].columns > n || n > m))
    return InvalidArgument("reflectors %v and scales %v do not match", c.input(0), c.input(1));
  return Shapes{{m, n}};
}

MatrixShapes HessenbergShapes(const ShapeContext& /*c*/, Sizes inputs) {
  ASSIGN_OR_RETURN(const int64_t n, OrderOfSquare(inputs[0]));
  return Shapes{{n, n}, {n > 0 ? n - 1 : n}};
}

MatrixShapes SpectrumShapes(const ShapeContext& c, Sizes inputs) {
  if (!kComplexTypes.contains(c.attr("Tout").type()))
    return InvalidArgument("eigenvalues are complex, not %v", c.attr("Tout").type());
  ASSIGN_OR_RETURN(const int64_t n, OrderOfSquare(inputs[0]));
  return Shapes{{n}, {n, n}, {n, n}};
}

}  // namespace

void DefineXlaPrimitives(OpRegistry& ops) {
  ops.Define(xla::kShapeAssertionOp, "(condition: bool, sizes: N * int64) -> ()")
      .Attrs({"message: string"})
      .Shapes(AssertionShapes);
  ops.Define("XlaRngBitGenerator",
             "(algorithm: int32, initial_state: uint64, shape: Tshape) -> "
             "(output_key: uint64, output: dtype)")
      .Attrs({"dtype: integer = uint64", "Tshape: index = int32"})
      .Shapes(RandomBitsShapes, {2})
      .WithUnknownValues();

  DefineMatrixOp(ops, xla::kPivotedLuOp, "(a: T) -> (lu: T, pivots: int32)", FactorShapes);
  DefineMatrixOp(ops, xla::kHouseholderQrOp, "(a: T) -> (qr: T, scales: T)", FactorShapes);
  DefineMatrixOp(ops, xla::kHouseholderProductOp, "(qr: T, scales: T) -> (q: T)", ProductShapes);
  DefineMatrixOp(ops, xla::kHessenbergOp, "(a: T) -> (h: T, scales: T)", HessenbergShapes);
  DefineMatrixOp(ops, xla::kSchurOp, "(a: T) -> (values: Tout, t: T, z: T)", SpectrumShapes)
      .Attrs({"Tout: inexact"});
  DefineMatrixOp(ops, xla::kGeneralEigOp, "(a: T) -> (values: Tout, left: Tout, right: Tout)",
                 SpectrumShapes)
      .Attrs({"Tout: inexact", "compute_left: bool = false"});
}

}  // namespace runnel

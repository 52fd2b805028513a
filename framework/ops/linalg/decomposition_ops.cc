#include <algorithm>
#include <span>
#include <vector>

#include "framework/base/errors.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/linalg/family.h"
#include "framework/ops/linalg/matrix_batch.h"
#include "framework/ops/typed_compositions.h"

namespace runnel {
namespace {

using Sizes = std::span<const MatrixSize>;
using Shapes = std::vector<Shape>;

MatrixShapes SameSquare(const ShapeContext& /*c*/, Sizes inputs) {
  ASSIGN_OR_RETURN(const int64_t n, OrderOfSquare(inputs.front()));
  if (!Compatible(Shape{n, n}, Shape{inputs.back().rows, inputs.back().columns}))
    return InvalidArgument("both matrices must be %d by %d", n, n);
  return Shapes{{n, n}};
}

MatrixShapes DeterminantShapes(const ShapeContext& c, Sizes inputs) {
  RETURN_IF_ERROR(OrderOfSquare(inputs[0]).status());
  return Shapes(c.num_outputs());
}

MatrixShapes LuShapes(const ShapeContext& /*c*/, Sizes inputs) {
  ASSIGN_OR_RETURN(const int64_t n, OrderOfSquare(inputs[0]));
  return Shapes{{n, n}, {n}};
}

MatrixShapes EigenShapes(const ShapeContext& c, Sizes inputs) {
  ASSIGN_OR_RETURN(const int64_t n, OrderOfSquare(inputs[0]));
  return c.attr("compute_v").boolean() ? Shapes{Shape{n}, {n, n}} : Shapes{Shape{n}};
}

MatrixShapes ComplexEigenShapes(const ShapeContext& c, Sizes inputs) {
  const DataType input = c.attr("T").type(), output = c.attr("Tout").type();
  if (!kComplexTypes.contains(output) || PartType(output) != PartType(input))
    return InvalidArgument("a matrix of %v has no eigenvalues of %v", input, output);
  return EigenShapes(c, inputs);
}

MatrixShapes QrShapes(const ShapeContext& c, Sizes inputs) {
  const auto [m, n] = inputs[0];
  const int64_t inner = c.attr("full_matrices").boolean() ? m : std::min(m, n);
  return Shapes{{m, inner}, {inner, n}};
}

MatrixShapes SvdShapes(const ShapeContext& c, Sizes inputs) {
  const auto [m, n] = inputs[0];
  const int64_t least = std::min(m, n);
  if (!c.attr("compute_uv").boolean()) return Shapes{Shape{least}};
  const bool is_full = c.attr("full_matrices").boolean();
  return Shapes{{least}, {m, is_full ? m : least}, {n, is_full ? n : least}};
}

}  // namespace

void DefineDecompositionOps(OpRegistry& ops) {
  constexpr std::string_view kUnary = "(input: T) -> (output: T)";
  for (const char* name : {"Cholesky", "MatrixExponential", "MatrixLogarithm", "MatrixSquareRoot"})
    DefineMatrixOp(ops, name, kUnary, SameSquare);
  DefineMatrixOp(ops, "CholeskyGrad", "(l: T, grad: T) -> (output: T)", SameSquare)
      .Attrs({"T: floating"});
  DefineMatrixOp(ops, "MatrixInverse", kUnary, SameSquare).Attrs({"adjoint: bool = false"});
  DefineMatrixOp(ops, "MatrixDeterminant", kUnary, DeterminantShapes);
  DefineMatrixOp(ops, "LogMatrixDeterminant", "(input: T) -> (sign: T, log_abs_determinant: T)",
                 DeterminantShapes);
  DefineMatrixOp(ops, "Lu", "(input: T) -> (lu: T, p: output_idx_type)", LuShapes)
      .Attrs({"output_idx_type: index = int32"});
  DefineMatrixOp(ops, "Qr", "(input: T) -> (q: T, r: T)", QrShapes)
      .Attrs({"full_matrices: bool = false"});
  DefineMatrixOp(ops, "Svd", "(input: T) -> (s: T, u: T, v: T)", SvdShapes)
      .Attrs({"compute_uv: bool = true", "full_matrices: bool = false"});
  DefineMatrixOp(ops, "SelfAdjointEigV2", "(input: T) -> (e: T, v: T)", EigenShapes)
      .Attrs({"compute_v: bool = true"});
  DefineMatrixOp(ops, "Eig", "(input: T) -> (e: Tout, v: Tout)", ComplexEigenShapes)
      .Attrs({"compute_v: bool = true"});
}

}  // namespace runnel

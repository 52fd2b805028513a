#include <optional>
#include <span>
#include <vector>

#include "framework/base/errors.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/linalg/family.h"
#include "framework/ops/linalg/matrix_batch.h"

namespace runnel {
namespace {

using Sizes = std::span<const MatrixSize>;

// Returns the shape of the solutions of `n` equations in `n` unknowns.
MatrixShapes Solutions(int64_t n, MatrixSize rhs) {
  const std::optional<int64_t> rows = Unify(n, rhs.rows);
  if (!rows.has_value())
    return InvalidArgument("the matrix has %d rows, but rhs has %d", n, rhs.rows);
  return std::vector{Shape{*rows, rhs.columns}};
}

MatrixShapes SquareSystem(const ShapeContext& /*c*/, Sizes inputs) {
  ASSIGN_OR_RETURN(const int64_t n, OrderOfSquare(inputs[0]));
  return Solutions(n, inputs[1]);
}

MatrixShapes LeastSquaresSystem(const ShapeContext& c, Sizes inputs) {
  RETURN_IF_ERROR(c.RequireRank(2, 0, "l2_regularizer"));
  RETURN_IF_ERROR(Solutions(inputs[0].rows, inputs[1]).status());
  return std::vector{Shape{inputs[0].columns, inputs[1].columns}};
}

MatrixShapes BandedSystem(const ShapeContext& c, Sizes inputs) {
  if (c.input(0).num_elements() == 0 || c.input(1).num_elements() == 0)
    return InvalidArgument("matrix %v and rhs %v must not be empty", c.input(0), c.input(1));
  const auto [bands, n] = inputs[0];
  if (n != kUnknownDim && bands > n)
    return InvalidArgument("a matrix of %d rows cannot have %d bands", n, bands);
  return Solutions(n, inputs[1]);
}

MatrixShapes TridiagonalSystem(const ShapeContext& c, Sizes inputs) {
  if (c.attr("perturb_singular").boolean() && !c.attr("partial_pivoting").boolean())
    return InvalidArgument("perturb_singular requires partial_pivoting");
  if (!Compatible(inputs[0].rows, 3))
    return InvalidArgument("diagonals %v must have three rows", c.input(0));
  return Solutions(inputs[0].columns, inputs[1]);
}

MatrixShapes TridiagonalProduct(const ShapeContext& c, Sizes inputs) {
  const MatrixSize rhs = inputs[3];
  for (int i = 0; i < 3; ++i) {
    if (!Compatible(inputs[i].rows, 1) || !Compatible(inputs[i].columns, rhs.rows))
      return InvalidArgument("diagonal %v must be one row of %d", c.input(i), rhs.rows);
  }
  return std::vector{Shape{rhs.rows, rhs.columns}};
}

}  // namespace

void DefineLinearSystemOps(OpRegistry& ops) {
  constexpr std::string_view kSolve = "(matrix: T, rhs: T) -> (output: T)";
  DefineMatrixOp(ops, "MatrixSolve", kSolve, SquareSystem).Attrs({"adjoint: bool = false"});
  DefineMatrixOp(ops, "MatrixTriangularSolve", kSolve, SquareSystem, Batches::kBroadcast)
      .Attrs({"lower: bool = true", "adjoint: bool = false"});
  DefineMatrixOp(ops, "BandedTriangularSolve", kSolve, BandedSystem, Batches::kBroadcast)
      .Attrs({"lower: bool = true", "adjoint: bool = false"});
  DefineMatrixOp(ops, "MatrixSolveLs",
                 "(matrix: T, rhs: T, l2_regularizer: float64) -> (output: T)", LeastSquaresSystem)
      .Attrs({"fast: bool = true"});
  DefineMatrixOp(ops, "TridiagonalSolve", "(diagonals: T, rhs: T) -> (output: T)",
                 TridiagonalSystem)
      .Attrs({"partial_pivoting: bool = true", "perturb_singular: bool = false"});
  DefineMatrixOp(ops, "TridiagonalMatMul",
                 "(superdiag: T, maindiag: T, subdiag: T, rhs: T) -> (output: T)",
                 TridiagonalProduct);
}

}  // namespace runnel

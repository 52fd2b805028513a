#include "framework/ops/sparse/operand.h"

#include <optional>

#include "framework/base/errors.h"

namespace runnel {

absl::StatusOr<SparseOperand> SparseOperandOf(const Shape& indices, const Shape& values,
                                              const Shape& dense_shape) {
  if (values.rank() == 1 && dense_shape.rank() == 1) {
    if (const std::optional<Shape> matrix = Unify(indices, values.Concat(dense_shape)))
      return SparseOperand{.entries = matrix->dim(0), .rank = matrix->dim(1)};
  }
  return InvalidArgument(
      "a sparse tensor needs indices [n,rank], values [n] and a shape [rank], not %v, %v and %v",
      indices, values, dense_shape);
}

absl::StatusOr<SparseOperand> SparseOperandAt(const ShapeContext& c, int first, int step) {
  return SparseOperandOf(c.input(first), c.input(first + step), c.input(first + 2 * step));
}

void SetSparseOutput(ShapeContext& c, const SparseOperand& result, int first, int step) {
  c.set_output(first, {result.entries, result.rank});
  c.set_output(first + step, {result.entries});
  if (first + 2 * step < c.num_outputs()) c.set_output(first + 2 * step, {result.rank});
}

absl::StatusOr<int64_t> CommonRank(int64_t a, int64_t b) {
  if (const std::optional<int64_t> rank = Unify(a, b)) return *rank;
  return InvalidArgument("the operands must have one rank, but have %d and %d", a, b);
}

}  // namespace runnel

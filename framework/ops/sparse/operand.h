#ifndef RUNNEL_FRAMEWORK_OPS_SPARSE_OPERAND_H_
#define RUNNEL_FRAMEWORK_OPS_SPARSE_OPERAND_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "framework/graph/shape_context.h"
#include "framework/tensor/shape.h"

namespace runnel {

// A SparseOperand gives the sizes of a sparse tensor, which ops pass as three tensors: indices
// [entries, rank], values [entries] and a dense shape [rank].
struct SparseOperand {
  int64_t entries = kUnknownDim;
  int64_t rank = kUnknownDim;
};

// Checks that the shapes of the three tensors agree.
absl::StatusOr<SparseOperand> SparseOperandOf(const Shape& indices, const Shape& values,
                                              const Shape& dense_shape);

// In the next two functions, the three tensors are `step` apart, as they are when an op takes a
// list of each.
absl::StatusOr<SparseOperand> SparseOperandAt(const ShapeContext& c, int first, int step = 1);
// The dense shape is left out if the op has no output for it.
void SetSparseOutput(ShapeContext& c, const SparseOperand& result, int first = 0, int step = 1);

// Returns the rank that two operands must share.
absl::StatusOr<int64_t> CommonRank(int64_t a, int64_t b);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_SPARSE_OPERAND_H_

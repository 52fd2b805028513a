#ifndef RUNNEL_FRAMEWORK_OPS_LINALG_MATRIX_BATCH_H_
#define RUNNEL_FRAMEWORK_OPS_LINALG_MATRIX_BATCH_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "framework/graph/op_def.h"
#include "framework/ops/broadcast_plan.h"
#include "framework/tensor/shape.h"

namespace runnel {

// A MatrixBatch is the plan of an op that processes the matrices in the last two axes of its inputs
// one at a time.
struct MatrixBatch {
  int64_t count = 0;
  BroadcastPlan sources;  // Which matrices to pair, if an input has fewer than `count`.
};

struct MatrixSize {
  int64_t rows, columns;
};

// A matrix op checks the sizes of one member of the batch, and returns the shapes of that member's
// outputs. An output that is left out was not requested, and has shape [0].
using MatrixShapes = absl::StatusOr<std::vector<Shape>>;
using MatrixRule = MatrixShapes (*)(const ShapeContext&, std::span<const MatrixSize>);

enum class Batches : uint8_t { kEqual, kBroadcast };

// The inputs of dtype T are the matrices, and come first.
OpDef& DefineMatrixOp(OpRegistry& ops, std::string_view name, std::string_view signature,
                      MatrixRule rule, Batches batches = Batches::kEqual);

// Returns the size of a square matrix, and fails for any other matrix.
absl::StatusOr<int64_t> OrderOfSquare(MatrixSize matrix);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_LINALG_MATRIX_BATCH_H_

#ifndef RUNNEL_FRAMEWORK_OPS_MATMUL_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_MATMUL_OPS_H_

#include <cstdint>

#include "framework/graph/op_def.h"
#include "framework/ops/broadcast_plan.h"
#include "framework/tensor/shape.h"

namespace runnel {

// A MatMulPlan describes a batch of matmuls of an m x k by a k x n matrix, either of which may be
// stored transposed.
struct MatMulPlan {
  // Sets the batch, and folds it into m if the whole batch shares one right-hand matrix.
  void SetBatch(const Shape& result, const Shape& of_a, const Shape& of_b);

  int64_t m = 0, n = 0, k = 0;
  bool transpose_a = false, transpose_b = false;
  BroadcastPlan batch = {};  // The batch's strides count whole matrices.
  Shape output = {};
};

void DefineMatMulOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_MATMUL_OPS_H_

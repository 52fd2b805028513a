#ifndef RUNNEL_FRAMEWORK_OPS_SPARSE_ARITHMETIC_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_SPARSE_ARITHMETIC_OPS_H_

#include "framework/graph/op_def.h"
#include "framework/tensor/shape.h"

namespace runnel {

// Defines the sums, multiplications and reductions of sparse tensors.
void DefineSparseArithmeticOps(OpRegistry& ops);

struct SparseReductionPlan {
  Shape result;
  Ints axes;  // For each axis of the result, the input's, or -1 for one that keep_dims left.
};

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_SPARSE_ARITHMETIC_OPS_H_

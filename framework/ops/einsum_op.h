#ifndef RUNNEL_FRAMEWORK_OPS_EINSUM_OP_H_
#define RUNNEL_FRAMEWORK_OPS_EINSUM_OP_H_

#include <cstdint>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "framework/graph/op_def.h"
#include "framework/ops/block_copy.h"
#include "framework/ops/matmul_ops.h"

namespace runnel {

// An EinsumPlan reduces an einsum to one batched matmul. Each operand is gathered into the order
// that the matmul needs, and summed over the labels that appear nowhere else. The matmul's result,
// or the only operand, is then scattered into the output.
struct EinsumPlan {
  struct Operand {
    BlockCopy gather;
    int64_t kept;  // The gathered operand is [kept, summed].
    int64_t summed;
  };

  absl::InlinedVector<Operand, 2> operands;
  MatMulPlan product;
  BlockCopy scatter;
  bool clears_output = false;  // A repeated output label makes a diagonal.
  // `labels` has the label of each axis, for each operand and then for the output. The labels under
  // "..." are negative.
  std::vector<std::vector<int>> labels;
};

void DefineEinsumOp(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_EINSUM_OP_H_

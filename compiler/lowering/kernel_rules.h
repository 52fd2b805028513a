#ifndef RUNNEL_COMPILER_LOWERING_KERNEL_RULES_H_
#define RUNNEL_COMPILER_LOWERING_KERNEL_RULES_H_

#include "compiler/lowering/rules.h"

namespace runnel::lowering {

// Ops that stay with the executor's kernels, as library calls.
void AddKernelRules(Rules& rules);

// Calls the step's kernel, which must give outputs of these dimensions.
absl::Status CallKernel(Op& op, const std::vector<Dims>& outputs);
// Calls the step's kernel, with the output shapes that the op's shape function gives. The first
// axis of input `data`, and of the first `batched_outputs` outputs, may vary between calls.
absl::Status CallKernelOverBatch(Op& op, int data, int batched_outputs = 1);

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_KERNEL_RULES_H_

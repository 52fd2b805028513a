#ifndef RUNNEL_COMPILER_LOWERING_KERNEL_RULES_H_
#define RUNNEL_COMPILER_LOWERING_KERNEL_RULES_H_

#include "compiler/lowering/rules.h"

namespace runnel::lowering {

// Ops that stay with the executor's kernels, as library calls.
void AddKernelRules(Rules& rules);

// Calls the step's kernel, which must give outputs of these dimensions.
absl::Status CallKernel(Op& op, const std::vector<Dims>& outputs);

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_KERNEL_RULES_H_

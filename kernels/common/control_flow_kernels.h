#ifndef RUNNEL_KERNELS_COMMON_CONTROL_FLOW_KERNELS_H_
#define RUNNEL_KERNELS_COMMON_CONTROL_FLOW_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// Calls, While, For, If, Case, Switch and Merge.
void RegisterControlFlowKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_COMMON_CONTROL_FLOW_KERNELS_H_

#ifndef RUNNEL_KERNELS_CPU_RAGGED_GATHER_KERNELS_H_
#define RUNNEL_KERNELS_CPU_RAGGED_GATHER_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// RaggedGather and RaggedRange, which together slice and tile ragged tensors.
void RegisterRaggedGatherKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_RAGGED_GATHER_KERNELS_H_

#ifndef RUNNEL_KERNELS_CPU_SPARSE_MERGE_KERNELS_H_
#define RUNNEL_KERNELS_CPU_SPARSE_MERGE_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// Elementwise ops on two sparse tensors, which merge their sorted entries.
void RegisterSparseMergeKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_SPARSE_MERGE_KERNELS_H_

#ifndef RUNNEL_KERNELS_CPU_SPARSE_REDUCTION_KERNELS_H_
#define RUNNEL_KERNELS_CPU_SPARSE_REDUCTION_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// Sums, maxima and softmax over the entries that a sparse tensor has.
void RegisterSparseReductionKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_SPARSE_REDUCTION_KERNELS_H_

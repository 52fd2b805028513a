#ifndef RUNNEL_KERNELS_CPU_SPARSE_SLICE_KERNELS_H_
#define RUNNEL_KERNELS_CPU_SPARSE_SLICE_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// Slices, splits and concatenations of sparse tensors.
void RegisterSparseSliceKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_SPARSE_SLICE_KERNELS_H_

#ifndef RUNNEL_KERNELS_CPU_SPARSE_LAYOUT_KERNELS_H_
#define RUNNEL_KERNELS_CPU_SPARSE_LAYOUT_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// SparseToDense, SparseReshape, SparseReorder, and the filling of empty rows.
void RegisterSparseLayoutKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_SPARSE_LAYOUT_KERNELS_H_

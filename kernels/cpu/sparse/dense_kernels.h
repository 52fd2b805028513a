#ifndef RUNNEL_KERNELS_CPU_SPARSE_DENSE_KERNELS_H_
#define RUNNEL_KERNELS_CPU_SPARSE_DENSE_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// Arithmetic between a sparse tensor and a dense one.
void RegisterSparseDenseKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_SPARSE_DENSE_KERNELS_H_

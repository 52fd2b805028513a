#ifndef RUNNEL_KERNELS_CPU_SPARSE_CROSS_KERNELS_H_
#define RUNNEL_KERNELS_CPU_SPARSE_CROSS_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// SparseCross in its three forms, and RaggedCross.
void RegisterCrossKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_SPARSE_CROSS_KERNELS_H_

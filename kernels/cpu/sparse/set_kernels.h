#ifndef RUNNEL_KERNELS_CPU_SPARSE_SET_KERNELS_H_
#define RUNNEL_KERNELS_CPU_SPARSE_SET_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// The set operations, SetSize and EditDistance.
void RegisterSetKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_SPARSE_SET_KERNELS_H_

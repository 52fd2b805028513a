#ifndef RUNNEL_KERNELS_CPU_GROUPING_UNIQUE_KERNELS_H_
#define RUNNEL_KERNELS_CPU_GROUPING_UNIQUE_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// Unique in its four forms, and ListDiff.
void RegisterUniqueKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_GROUPING_UNIQUE_KERNELS_H_

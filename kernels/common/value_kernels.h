#ifndef RUNNEL_KERNELS_COMMON_VALUE_KERNELS_H_
#define RUNNEL_KERNELS_COMMON_VALUE_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// Ops that pass a tensor on, or describe it, without touching its elements.
void RegisterValueKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_COMMON_VALUE_KERNELS_H_

#ifndef RUNNEL_KERNELS_CPU_CHECK_KERNELS_H_
#define RUNNEL_KERNELS_CPU_CHECK_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// Assert and CheckNumerics.
void RegisterCheckKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_CHECK_KERNELS_H_

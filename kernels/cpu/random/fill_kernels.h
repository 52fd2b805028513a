#ifndef RUNNEL_KERNELS_CPU_RANDOM_FILL_KERNELS_H_
#define RUNNEL_KERNELS_CPU_RANDOM_FILL_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// Uniform and normal samples, a block of bits at a time.
void RegisterRandomFillKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_RANDOM_FILL_KERNELS_H_

#ifndef RUNNEL_KERNELS_CPU_RANDOM_TRUNCATED_NORMAL_KERNELS_H_
#define RUNNEL_KERNELS_CPU_RANDOM_TRUNCATED_NORMAL_KERNELS_H_
#include "framework/kernel_registry.h"

namespace runnel {

// Normal distributions between any bounds.
void RegisterTruncatedNormalKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_RANDOM_TRUNCATED_NORMAL_KERNELS_H_

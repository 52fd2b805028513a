#ifndef RUNNEL_KERNELS_CPU_RANDOM_REJECTION_KERNELS_H_
#define RUNNEL_KERNELS_CPU_RANDOM_REJECTION_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// Gamma and Poisson samples, each of which takes as many attempts as it needs.
void RegisterRejectionKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_RANDOM_REJECTION_KERNELS_H_

#ifndef RUNNEL_KERNELS_CPU_ARRAY_PERMUTATION_KERNELS_H_
#define RUNNEL_KERNELS_CPU_ARRAY_PERMUTATION_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// The layered copies, and the ops that compute with positions.
void RegisterPermutationKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_ARRAY_PERMUTATION_KERNELS_H_

#ifndef RUNNEL_KERNELS_CPU_LINALG_ELIMINATION_KERNELS_H_
#define RUNNEL_KERNELS_CPU_LINALG_ELIMINATION_KERNELS_H_
#include "framework/kernel_registry.h"

namespace runnel {

// What Gaussian elimination gives: triangular factors, solutions and determinants.
void RegisterEliminationKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_LINALG_ELIMINATION_KERNELS_H_

#ifndef RUNNEL_KERNELS_CPU_LINALG_ORTHOGONAL_KERNELS_H_
#define RUNNEL_KERNELS_CPU_LINALG_ORTHOGONAL_KERNELS_H_
#include "framework/kernel_registry.h"

namespace runnel {

// The decompositions into orthogonal factors, and least squares.
void RegisterOrthogonalKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_LINALG_ORTHOGONAL_KERNELS_H_

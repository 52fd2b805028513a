#ifndef RUNNEL_KERNELS_CPU_LINALG_SCHUR_KERNELS_H_
#define RUNNEL_KERNELS_CPU_LINALG_SCHUR_KERNELS_H_
#include "framework/kernel_registry.h"

namespace runnel {

// What the Schur form gives: the eigenvectors and functions of any square matrix.
void RegisterSchurKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_LINALG_SCHUR_KERNELS_H_

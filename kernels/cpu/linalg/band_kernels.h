#ifndef RUNNEL_KERNELS_CPU_LINALG_BAND_KERNELS_H_
#define RUNNEL_KERNELS_CPU_LINALG_BAND_KERNELS_H_
#include "framework/kernel_registry.h"

namespace runnel {

// Ops on matrices that are stored as a few diagonals.
void RegisterBandKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_LINALG_BAND_KERNELS_H_

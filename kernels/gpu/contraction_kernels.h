#ifndef RUNNEL_KERNELS_GPU_CONTRACTION_KERNELS_H_
#define RUNNEL_KERNELS_GPU_CONTRACTION_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel::gpu {

// Matmuls, convolutions and Einsum, with their epilogues.
void RegisterContractionKernels(KernelRegistry& kernels);

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_CONTRACTION_KERNELS_H_

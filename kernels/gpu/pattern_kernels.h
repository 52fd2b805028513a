#ifndef RUNNEL_KERNELS_GPU_PATTERN_KERNELS_H_
#define RUNNEL_KERNELS_GPU_PATTERN_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel::gpu {

// Ops that fill a tensor by position. ZerosLike and OnesLike take their input in any memory.
void RegisterPatternKernels(KernelRegistry& kernels);

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_PATTERN_KERNELS_H_

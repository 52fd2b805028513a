#ifndef RUNNEL_KERNELS_CPU_IMAGE_POOL_GRADIENT_KERNELS_H_
#define RUNNEL_KERNELS_CPU_IMAGE_POOL_GRADIENT_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// The gradients of pooling, and the argmax that some of them take.
void RegisterPoolGradientKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_IMAGE_POOL_GRADIENT_KERNELS_H_

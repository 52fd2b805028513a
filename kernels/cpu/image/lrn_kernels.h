#ifndef RUNNEL_KERNELS_CPU_IMAGE_LRN_KERNELS_H_
#define RUNNEL_KERNELS_CPU_IMAGE_LRN_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// Local response normalization and its gradient.
void RegisterLrnKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_IMAGE_LRN_KERNELS_H_

#ifndef RUNNEL_KERNELS_CPU_IMAGE_FRACTIONAL_POOL_KERNELS_H_
#define RUNNEL_KERNELS_CPU_IMAGE_FRACTIONAL_POOL_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

void RegisterFractionalPoolKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_IMAGE_FRACTIONAL_POOL_KERNELS_H_

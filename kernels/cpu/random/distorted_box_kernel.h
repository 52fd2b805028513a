#ifndef RUNNEL_KERNELS_CPU_RANDOM_DISTORTED_BOX_KERNEL_H_
#define RUNNEL_KERNELS_CPU_RANDOM_DISTORTED_BOX_KERNEL_H_

#include "framework/kernel_registry.h"

namespace runnel {

void RegisterDistortedBoxKernel(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_RANDOM_DISTORTED_BOX_KERNEL_H_

#ifndef RUNNEL_KERNELS_CPU_BATCH_NORM_KERNEL_H_
#define RUNNEL_KERNELS_CPU_BATCH_NORM_KERNEL_H_

#include "framework/kernel_registry.h"

namespace runnel {

void RegisterBatchNormKernel(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_BATCH_NORM_KERNEL_H_

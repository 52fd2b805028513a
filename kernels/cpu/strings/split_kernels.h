#ifndef RUNNEL_KERNELS_CPU_STRINGS_SPLIT_KERNELS_H_
#define RUNNEL_KERNELS_CPU_STRINGS_SPLIT_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

void RegisterSplitKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_STRINGS_SPLIT_KERNELS_H_

#ifndef RUNNEL_KERNELS_COMMON_OPTIONAL_KERNELS_H_
#define RUNNEL_KERNELS_COMMON_OPTIONAL_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

void RegisterOptionalKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_COMMON_OPTIONAL_KERNELS_H_

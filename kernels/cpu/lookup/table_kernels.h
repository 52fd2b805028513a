#ifndef RUNNEL_KERNELS_CPU_LOOKUP_TABLE_KERNELS_H_
#define RUNNEL_KERNELS_CPU_LOOKUP_TABLE_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

void RegisterTableKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_LOOKUP_TABLE_KERNELS_H_

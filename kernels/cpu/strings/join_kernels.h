#ifndef RUNNEL_KERNELS_CPU_STRINGS_JOIN_KERNELS_H_
#define RUNNEL_KERNELS_CPU_STRINGS_JOIN_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// The joins, and StringNGrams.
void RegisterJoinKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_STRINGS_JOIN_KERNELS_H_

#ifndef RUNNEL_KERNELS_CPU_GATHER_KERNELS_H_
#define RUNNEL_KERNELS_CPU_GATHER_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// Gather and scatter. A bad index is an error, unless the op's policy says to ignore it.
void RegisterGatherKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_GATHER_KERNELS_H_

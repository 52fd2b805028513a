#ifndef RUNNEL_KERNELS_CPU_SEARCH_KERNELS_H_
#define RUNNEL_KERNELS_CPU_SEARCH_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// Ops that return the positions of elements: ArgMax, ArgMin and Where.
void RegisterSearchKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_SEARCH_KERNELS_H_

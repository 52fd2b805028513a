#ifndef RUNNEL_KERNELS_CPU_GROUPING_BOUND_KERNELS_H_
#define RUNNEL_KERNELS_CPU_GROUPING_BOUND_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// Binary searches: LowerBound, UpperBound and Bucketize.
void RegisterBoundKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_GROUPING_BOUND_KERNELS_H_

#ifndef RUNNEL_KERNELS_CPU_GROUPING_SEGMENT_KERNELS_H_
#define RUNNEL_KERNELS_CPU_GROUPING_SEGMENT_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// Reductions over sorted, unsorted and sparse segments, and the gradients of the last.
void RegisterSegmentKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_GROUPING_SEGMENT_KERNELS_H_

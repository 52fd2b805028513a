#ifndef RUNNEL_KERNELS_CPU_SEGMENT_KERNELS_H_
#define RUNNEL_KERNELS_CPU_SEGMENT_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// Ops that sort the rows of a tensor into groups: segment sums, DynamicPartition and DynamicStitch.
void RegisterSegmentKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_SEGMENT_KERNELS_H_

#ifndef RUNNEL_KERNELS_CPU_PARTITION_KERNELS_H_
#define RUNNEL_KERNELS_CPU_PARTITION_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// DynamicPartition, which deals the rows of a tensor into groups, and DynamicStitch, its inverse.
void RegisterPartitionKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_PARTITION_KERNELS_H_

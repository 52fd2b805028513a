#ifndef RUNNEL_KERNELS_GPU_GATHER_KERNELS_H_
#define RUNNEL_KERNELS_GPU_GATHER_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel::gpu {

// Gathers, scatters and segment sums. SegmentSum takes its ids on the host, since they set its
// output's shape.
void RegisterGatherKernels(KernelRegistry& kernels);

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_GATHER_KERNELS_H_

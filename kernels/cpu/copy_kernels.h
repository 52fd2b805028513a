#ifndef RUNNEL_KERNELS_CPU_COPY_KERNELS_H_
#define RUNNEL_KERNELS_CPU_COPY_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// The ops whose plan is a CopyPlan: slices, joins, pads, transposes and the like.
void RegisterCopyKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_COPY_KERNELS_H_

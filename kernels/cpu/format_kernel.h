#ifndef RUNNEL_KERNELS_CPU_FORMAT_KERNEL_H_
#define RUNNEL_KERNELS_CPU_FORMAT_KERNEL_H_

#include "framework/kernel_registry.h"

namespace runnel {

// StringFormat.
void RegisterFormatKernel(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_FORMAT_KERNEL_H_

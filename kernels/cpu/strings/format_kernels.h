#ifndef RUNNEL_KERNELS_CPU_STRINGS_FORMAT_KERNELS_H_
#define RUNNEL_KERNELS_CPU_STRINGS_FORMAT_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// StringFormat, AsString and the names of shards.
void RegisterFormatKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_STRINGS_FORMAT_KERNELS_H_

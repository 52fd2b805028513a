#ifndef RUNNEL_KERNELS_CPU_STRINGS_UNICODE_KERNELS_H_
#define RUNNEL_KERNELS_CPU_STRINGS_UNICODE_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

void RegisterUnicodeKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_STRINGS_UNICODE_KERNELS_H_

#ifndef RUNNEL_KERNELS_CPU_STRINGS_EDIT_KERNELS_H_
#define RUNNEL_KERNELS_CPU_STRINGS_EDIT_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// Length, case, stripping, Substr, base64 and StringToNumber.
void RegisterEditKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_STRINGS_EDIT_KERNELS_H_

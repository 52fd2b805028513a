#ifndef RUNNEL_KERNELS_COMMON_VARIABLE_KERNELS_H_
#define RUNNEL_KERNELS_COMMON_VARIABLE_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// Naming, reading and replacing variables.
void RegisterVariableKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_COMMON_VARIABLE_KERNELS_H_

#ifndef RUNNEL_KERNELS_CPU_VARIABLE_UPDATE_KERNELS_H_
#define RUNNEL_KERNELS_CPU_VARIABLE_UPDATE_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// Arithmetic on a variable in place, each update atomic.
void RegisterVariableUpdateKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_VARIABLE_UPDATE_KERNELS_H_

#ifndef RUNNEL_KERNELS_CPU_FILE_KERNELS_H_
#define RUNNEL_KERNELS_CPU_FILE_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// ReadFile, for ops that the host runs itself.
void RegisterFileKernels(KernelRegistry& kernels);

// The same ops for a model, which is data, and so gets PERMISSION_DENIED.
void RegisterFileRefusals(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_FILE_KERNELS_H_

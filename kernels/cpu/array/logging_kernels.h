#ifndef RUNNEL_KERNELS_CPU_ARRAY_LOGGING_KERNELS_H_
#define RUNNEL_KERNELS_CPU_ARRAY_LOGGING_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// Print and PrintV2, which write to the log sink unless they name a file, and Timestamp.
void RegisterLoggingKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_ARRAY_LOGGING_KERNELS_H_

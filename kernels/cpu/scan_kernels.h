#ifndef RUNNEL_KERNELS_CPU_SCAN_KERNELS_H_
#define RUNNEL_KERNELS_CPU_SCAN_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// Cumsum, Cumprod and CumulativeLogsumexp.
void RegisterScanKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_SCAN_KERNELS_H_

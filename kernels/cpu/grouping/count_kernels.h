#ifndef RUNNEL_KERNELS_CPU_GROUPING_COUNT_KERNELS_H_
#define RUNNEL_KERNELS_CPU_GROUPING_COUNT_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// Bincounts, with dense or sparse results, and HistogramFixedWidth.
void RegisterCountKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_GROUPING_COUNT_KERNELS_H_

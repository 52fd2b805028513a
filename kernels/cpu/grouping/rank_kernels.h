#ifndef RUNNEL_KERNELS_CPU_GROUPING_RANK_KERNELS_H_
#define RUNNEL_KERNELS_CPU_GROUPING_RANK_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// TopKV2, NthElement and InTopK.
void RegisterRankKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_GROUPING_RANK_KERNELS_H_

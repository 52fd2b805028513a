#ifndef RUNNEL_KERNELS_CPU_TRAINING_OPTIMIZER_KERNELS_H_
#define RUNNEL_KERNELS_CPU_TRAINING_OPTIMIZER_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// Each step of an optimizer updates all of its variables at once, in place, or else none of them.
void RegisterOptimizerKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_TRAINING_OPTIMIZER_KERNELS_H_

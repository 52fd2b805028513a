#ifndef RUNNEL_KERNELS_CPU_TRAINING_SCATTER_KERNELS_H_
#define RUNNEL_KERNELS_CPU_TRAINING_SCATTER_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// Scatters into variables. Each is atomic, and changes nothing if an index is bad.
void RegisterScatterKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_TRAINING_SCATTER_KERNELS_H_

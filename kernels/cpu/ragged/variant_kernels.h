#ifndef RUNNEL_KERNELS_CPU_RAGGED_VARIANT_KERNELS_H_
#define RUNNEL_KERNELS_CPU_RAGGED_VARIANT_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// Ragged tensors as variants, which is how lists and loops carry them.
void RegisterRaggedVariantKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_RAGGED_VARIANT_KERNELS_H_

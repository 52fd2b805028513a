#ifndef RUNNEL_KERNELS_CPU_CONTRACTION_KERNELS_H_
#define RUNNEL_KERNELS_CPU_CONTRACTION_KERNELS_H_

#include "framework/execution/kernel_registry.h"
#include "kernels/contraction/contraction.h"

namespace runnel {

// Matmuls, convolutions and Einsum. `engine` must outlive the kernels; what it declines
// goes to Runnel's own.
void RegisterContractionKernels(KernelRegistry& kernels, const ContractionEngine& engine);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_CONTRACTION_KERNELS_H_

#ifndef RUNNEL_KERNELS_CPU_RAGGED_CONVERSION_KERNELS_H_
#define RUNNEL_KERNELS_CPU_RAGGED_CONVERSION_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// RaggedTensorToTensor and RaggedTensorToSparse.
void RegisterRaggedConversionKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_RAGGED_CONVERSION_KERNELS_H_

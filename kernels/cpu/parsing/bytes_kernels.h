#ifndef RUNNEL_KERNELS_CPU_PARSING_BYTES_KERNELS_H_
#define RUNNEL_KERNELS_CPU_PARSING_BYTES_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// Raw bytes, serialized tensors and compressed data.
void RegisterBytesKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_PARSING_BYTES_KERNELS_H_

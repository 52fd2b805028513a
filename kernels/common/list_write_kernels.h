#ifndef RUNNEL_KERNELS_COMMON_LIST_WRITE_KERNELS_H_
#define RUNNEL_KERNELS_COMMON_LIST_WRITE_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// The ops that make or change a TensorList.
void RegisterListWriteKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_COMMON_LIST_WRITE_KERNELS_H_

#ifndef RUNNEL_KERNELS_COMMON_LIST_READ_KERNELS_H_
#define RUNNEL_KERNELS_COMMON_LIST_READ_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// The ops that read a TensorList.
void RegisterListReadKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_COMMON_LIST_READ_KERNELS_H_

#ifndef RUNNEL_KERNELS_COMMON_TRANSFER_KERNELS_H_
#define RUNNEL_KERNELS_COMMON_TRANSFER_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// The copies between the host and any accelerator.
void RegisterTransferKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_COMMON_TRANSFER_KERNELS_H_

#ifndef RUNNEL_KERNELS_CPU_SEQUENCE_CTC_LOSS_KERNEL_H_
#define RUNNEL_KERNELS_CPU_SEQUENCE_CTC_LOSS_KERNEL_H_

#include "framework/kernel_registry.h"

namespace runnel {

// CTCLoss, by the forward-backward algorithm of Graves et al. (2006). The last class is the blank.
void RegisterCtcLossKernel(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_SEQUENCE_CTC_LOSS_KERNEL_H_

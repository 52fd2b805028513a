#ifndef RUNNEL_KERNELS_CPU_SIGNAL_FOURIER_KERNELS_H_
#define RUNNEL_KERNELS_CPU_SIGNAL_FOURIER_KERNELS_H_
#include "framework/kernel_registry.h"

namespace runnel {

void RegisterFourierKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_SIGNAL_FOURIER_KERNELS_H_

#ifndef RUNNEL_KERNELS_CPU_SIGNAL_SPECTRUM_KERNELS_H_
#define RUNNEL_KERNELS_CPU_SIGNAL_SPECTRUM_KERNELS_H_
#include "framework/kernel_registry.h"

namespace runnel {

// AudioSpectrogram and Mfcc.
void RegisterSpectrumKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_SIGNAL_SPECTRUM_KERNELS_H_

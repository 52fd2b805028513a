#ifndef RUNNEL_KERNELS_CPU_SIGNAL_WAV_KERNELS_H_
#define RUNNEL_KERNELS_CPU_SIGNAL_WAV_KERNELS_H_
#include "framework/kernel_registry.h"

namespace runnel {

// WAV files of 16-bit PCM.
void RegisterWavKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_SIGNAL_WAV_KERNELS_H_

#ifndef RUNNEL_KERNELS_CPU_SIGNAL_FAMILY_H_
#define RUNNEL_KERNELS_CPU_SIGNAL_FAMILY_H_

namespace runnel {

class KernelRegistry;

void RegisterSignalFamily(KernelRegistry& kernels);

// The functions below are the parts that the one above is made of.

void RegisterFourierKernels(KernelRegistry& kernels);

// AudioSpectrogram and Mfcc.
void RegisterSpectrumKernels(KernelRegistry& kernels);

// WAV files of 16-bit PCM.
void RegisterWavKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_SIGNAL_FAMILY_H_

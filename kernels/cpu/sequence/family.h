#ifndef RUNNEL_KERNELS_CPU_SEQUENCE_FAMILY_H_
#define RUNNEL_KERNELS_CPU_SEQUENCE_FAMILY_H_

#include "framework/execution/kernel_registry.h"

namespace runnel {

void RegisterSequenceFamily(KernelRegistry& kernels);

// The functions below are the parts that the one above is made of.

// CTCGreedyDecoder and CTCBeamSearchDecoder.
void RegisterCtcDecoderKernels(KernelRegistry& kernels);

// CTCLoss, by the forward-backward algorithm of Graves et al. (2006). The last class is the blank.
void RegisterCtcLossKernel(KernelRegistry& kernels);

// The recurrences that the fused LSTM ops are composed around, in float32.
void RegisterLstmKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_SEQUENCE_FAMILY_H_

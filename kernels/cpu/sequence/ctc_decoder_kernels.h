#ifndef RUNNEL_KERNELS_CPU_SEQUENCE_CTC_DECODER_KERNELS_H_
#define RUNNEL_KERNELS_CPU_SEQUENCE_CTC_DECODER_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// CTCGreedyDecoder and CTCBeamSearchDecoder.
void RegisterCtcDecoderKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_SEQUENCE_CTC_DECODER_KERNELS_H_

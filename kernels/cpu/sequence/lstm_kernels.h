#ifndef RUNNEL_KERNELS_CPU_SEQUENCE_LSTM_KERNELS_H_
#define RUNNEL_KERNELS_CPU_SEQUENCE_LSTM_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// The recurrences that the fused LSTM ops are composed around, in float32.
void RegisterLstmKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_SEQUENCE_LSTM_KERNELS_H_

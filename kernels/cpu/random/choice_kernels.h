#ifndef RUNNEL_KERNELS_CPU_RANDOM_CHOICE_KERNELS_H_
#define RUNNEL_KERNELS_CPU_RANDOM_CHOICE_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// Multinomial samples and shuffles.
void RegisterChoiceKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_RANDOM_CHOICE_KERNELS_H_

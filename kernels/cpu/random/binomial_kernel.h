#ifndef RUNNEL_KERNELS_CPU_RANDOM_BINOMIAL_KERNEL_H_
#define RUNNEL_KERNELS_CPU_RANDOM_BINOMIAL_KERNEL_H_
#include "framework/kernel_registry.h"

namespace runnel {

void RegisterBinomialKernel(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_RANDOM_BINOMIAL_KERNEL_H_

#ifndef RUNNEL_KERNELS_CPU_MATH_BITWISE_KERNELS_H_
#define RUNNEL_KERNELS_CPU_MATH_BITWISE_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// Ops on the bits of integers, and NextAfter.
void RegisterBitwiseKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_MATH_BITWISE_KERNELS_H_

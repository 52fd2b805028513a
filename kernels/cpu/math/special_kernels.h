#ifndef RUNNEL_KERNELS_CPU_MATH_SPECIAL_KERNELS_H_
#define RUNNEL_KERNELS_CPU_MATH_SPECIAL_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// The gamma, beta, zeta and Bessel functions, and their kin.
void RegisterSpecialKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_MATH_SPECIAL_KERNELS_H_

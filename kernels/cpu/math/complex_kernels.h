#ifndef RUNNEL_KERNELS_CPU_MATH_COMPLEX_KERNELS_H_
#define RUNNEL_KERNELS_CPU_MATH_COMPLEX_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// Elementwise ops on complex numbers, beyond the arithmetic that FindBinaryLoop offers.
void RegisterComplexKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_MATH_COMPLEX_KERNELS_H_

#ifndef RUNNEL_KERNELS_CPU_VARIANT_MATH_KERNELS_H_
#define RUNNEL_KERNELS_CPU_VARIANT_MATH_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// AddN and ZerosLike of lists and optionals, which gradients of loops use.
void RegisterVariantMathKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_VARIANT_MATH_KERNELS_H_

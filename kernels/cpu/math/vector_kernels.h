#ifndef RUNNEL_KERNELS_CPU_MATH_VECTOR_KERNELS_H_
#define RUNNEL_KERNELS_CPU_MATH_VECTOR_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// Cross and LinSpace.
void RegisterVectorKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_MATH_VECTOR_KERNELS_H_

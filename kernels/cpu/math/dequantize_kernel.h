#ifndef RUNNEL_KERNELS_CPU_MATH_DEQUANTIZE_KERNEL_H_
#define RUNNEL_KERNELS_CPU_MATH_DEQUANTIZE_KERNEL_H_

#include "framework/kernel_registry.h"

namespace runnel {

void RegisterDequantizeKernel(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_MATH_DEQUANTIZE_KERNEL_H_

#ifndef RUNNEL_KERNELS_CPU_MATH_QUANTIZATION_KERNELS_H_
#define RUNNEL_KERNELS_CPU_MATH_QUANTIZATION_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// The FakeQuantWithMinMax and QuantizeAndDequantize ops.
void RegisterQuantizationKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_MATH_QUANTIZATION_KERNELS_H_

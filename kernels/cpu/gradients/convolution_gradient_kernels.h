#ifndef RUNNEL_KERNELS_CPU_GRADIENTS_CONVOLUTION_GRADIENT_KERNELS_H_
#define RUNNEL_KERNELS_CPU_GRADIENTS_CONVOLUTION_GRADIENT_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// The gradients of filters, and of a depthwise convolution's input. That of any other input is a
// transposed convolution.
void RegisterConvolutionGradientKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_GRADIENTS_CONVOLUTION_GRADIENT_KERNELS_H_

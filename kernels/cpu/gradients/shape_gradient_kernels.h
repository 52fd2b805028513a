#ifndef RUNNEL_KERNELS_CPU_GRADIENTS_SHAPE_GRADIENT_KERNELS_H_
#define RUNNEL_KERNELS_CPU_GRADIENTS_SHAPE_GRADIENT_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// BroadcastGradientArgs and ConcatOffset.
void RegisterShapeGradientKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_GRADIENTS_SHAPE_GRADIENT_KERNELS_H_

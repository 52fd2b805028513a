#ifndef RUNNEL_KERNELS_CPU_GRADIENTS_LOOP_GRADIENT_KERNELS_H_
#define RUNNEL_KERNELS_CPU_GRADIENTS_LOOP_GRADIENT_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// What the gradient of a TensorFlow 1 loop works with: stacks, which keep the forward loop's
// values, and the gradients of TensorArrays.
void RegisterLoopGradientKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_GRADIENTS_LOOP_GRADIENT_KERNELS_H_

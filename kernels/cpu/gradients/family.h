#ifndef RUNNEL_KERNELS_CPU_GRADIENTS_FAMILY_H_
#define RUNNEL_KERNELS_CPU_GRADIENTS_FAMILY_H_

namespace runnel {

class KernelRegistry;

void RegisterGradientsFamily(KernelRegistry& kernels);

// The functions below are the parts that the one above is made of.

// The gradients of filters, and of a depthwise convolution's input. That of any other input is a
// transposed convolution.
void RegisterConvolutionGradientKernels(KernelRegistry& kernels);

// What the gradient of a TensorFlow 1 loop works with: stacks, which keep the forward loop's
// values, and the gradients of TensorArrays.
void RegisterLoopGradientKernels(KernelRegistry& kernels);

// BroadcastGradientArgs and ConcatOffset.
void RegisterShapeGradientKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_GRADIENTS_FAMILY_H_

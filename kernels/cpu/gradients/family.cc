#include "kernels/cpu/gradients/family.h"

#include "kernels/cpu/gradients/convolution_gradient_kernels.h"
#include "kernels/cpu/gradients/loop_gradient_kernels.h"
#include "kernels/cpu/gradients/shape_gradient_kernels.h"

namespace runnel {

void RegisterGradientsFamily(KernelRegistry& kernels) {
  RegisterConvolutionGradientKernels(kernels);
  RegisterLoopGradientKernels(kernels);
  RegisterShapeGradientKernels(kernels);
}

}  // namespace runnel

#include "kernels/cpu/gradients/family.h"

namespace runnel {

void RegisterGradientsFamily(KernelRegistry& kernels) {
  RegisterConvolutionGradientKernels(kernels);
  RegisterLoopGradientKernels(kernels);
  RegisterShapeGradientKernels(kernels);
}

}  // namespace runnel

#include "kernels/cpu/quantized/family.h"

namespace runnel {

void RegisterQuantizedFamily(KernelRegistry& kernels) {
  RegisterQuantizeKernels(kernels);
  RegisterQuantizedArithmeticKernels(kernels);
  RegisterQuantizedImageKernels(kernels);
  RegisterUniformKernels(kernels);
}

}  // namespace runnel

#include "kernels/cpu/math/family.h"

namespace runnel {

void RegisterMathFamily(KernelRegistry& kernels) {
  RegisterBitwiseKernels(kernels);
  RegisterComplexKernels(kernels);
  RegisterDequantizeKernel(kernels);
  RegisterQuantizationKernels(kernels);
  RegisterSpecialKernels(kernels);
  RegisterVectorKernels(kernels);
}

}  // namespace runnel

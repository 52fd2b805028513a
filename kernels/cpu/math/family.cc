#include "kernels/cpu/math/family.h"

#include "kernels/cpu/math/bitwise_kernels.h"
#include "kernels/cpu/math/complex_kernels.h"
#include "kernels/cpu/math/dequantize_kernel.h"
#include "kernels/cpu/math/quantization_kernels.h"
#include "kernels/cpu/math/special_kernels.h"
#include "kernels/cpu/math/vector_kernels.h"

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

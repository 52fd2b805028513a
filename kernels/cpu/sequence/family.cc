#include "kernels/cpu/sequence/family.h"

namespace runnel {

void RegisterSequenceFamily(KernelRegistry& kernels) {
  RegisterCtcDecoderKernels(kernels);
  RegisterCtcLossKernel(kernels);
  RegisterLstmKernels(kernels);
}

}  // namespace runnel

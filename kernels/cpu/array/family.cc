#include "kernels/cpu/array/family.h"

namespace runnel {

void RegisterArrayFamily(KernelRegistry& kernels) {
  RegisterLoggingKernels(kernels);
  RegisterPermutationKernels(kernels);
}

}  // namespace runnel

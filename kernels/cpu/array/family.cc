#include "kernels/cpu/array/family.h"

#include "kernels/cpu/array/logging_kernels.h"
#include "kernels/cpu/array/permutation_kernels.h"

namespace runnel {

void RegisterArrayFamily(KernelRegistry& kernels) {
  RegisterLoggingKernels(kernels);
  RegisterPermutationKernels(kernels);
}

}  // namespace runnel

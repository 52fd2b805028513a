#include "kernels/cpu/linalg/family.h"

namespace runnel {

void RegisterLinalgFamily(KernelRegistry& kernels) {
  RegisterEliminationKernels(kernels);
  RegisterOrthogonalKernels(kernels);
  RegisterSchurKernels(kernels);
  RegisterBandKernels(kernels);
}

}  // namespace runnel

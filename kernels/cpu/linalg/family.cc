#include "kernels/cpu/linalg/family.h"

#include "kernels/cpu/linalg/band_kernels.h"
#include "kernels/cpu/linalg/elimination_kernels.h"
#include "kernels/cpu/linalg/orthogonal_kernels.h"
#include "kernels/cpu/linalg/schur_kernels.h"

namespace runnel {

void RegisterLinalgFamily(KernelRegistry& kernels) {
  RegisterEliminationKernels(kernels);
  RegisterOrthogonalKernels(kernels);
  RegisterSchurKernels(kernels);
  RegisterBandKernels(kernels);
}

}  // namespace runnel

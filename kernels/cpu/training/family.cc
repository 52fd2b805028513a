#include "kernels/cpu/training/family.h"

namespace runnel {

void RegisterTrainingFamily(KernelRegistry& kernels) {
  RegisterCheckpointKernels(kernels);
  RegisterOptimizerKernels(kernels);
  RegisterScatterKernels(kernels);
}

}  // namespace runnel

#include "kernels/cpu/training/family.h"

#include "kernels/cpu/training/checkpoint_kernels.h"
#include "kernels/cpu/training/optimizer_kernels.h"
#include "kernels/cpu/training/scatter_kernels.h"

namespace runnel {

void RegisterTrainingFamily(KernelRegistry& kernels) {
  RegisterCheckpointKernels(kernels);
  RegisterOptimizerKernels(kernels);
  RegisterScatterKernels(kernels);
}

}  // namespace runnel

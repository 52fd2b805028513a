#ifndef RUNNEL_KERNELS_CPU_TRAINING_CHECKPOINT_KERNELS_H_
#define RUNNEL_KERNELS_CPU_TRAINING_CHECKPOINT_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// RestoreV2, SaveV2 and MergeV2Checkpoints, within what the run's FileAccess allows.
void RegisterCheckpointKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_TRAINING_CHECKPOINT_KERNELS_H_

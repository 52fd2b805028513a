#ifndef RUNNEL_KERNELS_CPU_TRAINING_FAMILY_H_
#define RUNNEL_KERNELS_CPU_TRAINING_FAMILY_H_

namespace runnel {

class KernelRegistry;

void RegisterTrainingFamily(KernelRegistry& kernels);

// The functions below are the parts that the one above is made of.

// RestoreV2, SaveV2 and MergeV2Checkpoints, within what the run's FileAccess allows.
void RegisterCheckpointKernels(KernelRegistry& kernels);

// Each step of an optimizer updates all of its variables at once, in place, or else none of them.
void RegisterOptimizerKernels(KernelRegistry& kernels);

// Scatters into variables. Each is atomic, and changes nothing if an index is bad.
void RegisterScatterKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_TRAINING_FAMILY_H_

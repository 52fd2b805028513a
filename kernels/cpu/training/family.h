#ifndef RUNNEL_KERNELS_CPU_TRAINING_FAMILY_H_
#define RUNNEL_KERNELS_CPU_TRAINING_FAMILY_H_

namespace runnel {

class KernelRegistry;

void RegisterTrainingFamily(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_TRAINING_FAMILY_H_

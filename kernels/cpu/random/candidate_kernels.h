#ifndef RUNNEL_KERNELS_CPU_RANDOM_CANDIDATE_KERNELS_H_
#define RUNNEL_KERNELS_CPU_RANDOM_CANDIDATE_KERNELS_H_
#include "framework/kernel_registry.h"

namespace runnel {

void RegisterCandidateKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_RANDOM_CANDIDATE_KERNELS_H_

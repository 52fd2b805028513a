#ifndef RUNNEL_KERNELS_CPU_RAGGED_FAMILY_H_
#define RUNNEL_KERNELS_CPU_RAGGED_FAMILY_H_

namespace runnel {

class KernelRegistry;

void RegisterRaggedFamily(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_RAGGED_FAMILY_H_

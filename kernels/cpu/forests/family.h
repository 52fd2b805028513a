#ifndef RUNNEL_KERNELS_CPU_FORESTS_FAMILY_H_
#define RUNNEL_KERNELS_CPU_FORESTS_FAMILY_H_

namespace runnel {

class KernelRegistry;

void RegisterForestsFamily(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_FORESTS_FAMILY_H_

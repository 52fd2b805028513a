#ifndef RUNNEL_KERNELS_CPU_ARRAY_FAMILY_H_
#define RUNNEL_KERNELS_CPU_ARRAY_FAMILY_H_

namespace runnel {

class KernelRegistry;

void RegisterArrayFamily(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_ARRAY_FAMILY_H_

#ifndef RUNNEL_KERNELS_CPU_RANDOM_FAMILY_H_
#define RUNNEL_KERNELS_CPU_RANDOM_FAMILY_H_

namespace runnel {

class KernelRegistry;

void RegisterRandomFamily(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_RANDOM_FAMILY_H_

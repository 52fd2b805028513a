#ifndef RUNNEL_KERNELS_CPU_STRINGS_FAMILY_H_
#define RUNNEL_KERNELS_CPU_STRINGS_FAMILY_H_

namespace runnel {

class KernelRegistry;

void RegisterStringsFamily(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_STRINGS_FAMILY_H_

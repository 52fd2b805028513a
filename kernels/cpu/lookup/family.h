#ifndef RUNNEL_KERNELS_CPU_LOOKUP_FAMILY_H_
#define RUNNEL_KERNELS_CPU_LOOKUP_FAMILY_H_

namespace runnel {

class KernelRegistry;

void RegisterLookupFamily(KernelRegistry& kernels);

// The functions below are the parts that the one above is made of.

void RegisterTableKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_LOOKUP_FAMILY_H_

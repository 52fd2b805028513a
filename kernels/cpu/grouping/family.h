#ifndef RUNNEL_KERNELS_CPU_GROUPING_FAMILY_H_
#define RUNNEL_KERNELS_CPU_GROUPING_FAMILY_H_

namespace runnel {

class KernelRegistry;

void RegisterGroupingFamily(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_GROUPING_FAMILY_H_

#ifndef RUNNEL_KERNELS_CPU_SIGNAL_FAMILY_H_
#define RUNNEL_KERNELS_CPU_SIGNAL_FAMILY_H_

namespace runnel {

class KernelRegistry;

void RegisterSignalFamily(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_SIGNAL_FAMILY_H_

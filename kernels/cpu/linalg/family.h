#ifndef RUNNEL_KERNELS_CPU_LINALG_FAMILY_H_
#define RUNNEL_KERNELS_CPU_LINALG_FAMILY_H_

namespace runnel {

class KernelRegistry;

void RegisterLinalgFamily(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_LINALG_FAMILY_H_

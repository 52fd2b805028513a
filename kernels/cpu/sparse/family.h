#ifndef RUNNEL_KERNELS_CPU_SPARSE_FAMILY_H_
#define RUNNEL_KERNELS_CPU_SPARSE_FAMILY_H_

namespace runnel {

class KernelRegistry;

void RegisterSparseFamily(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_SPARSE_FAMILY_H_

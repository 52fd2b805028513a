#ifndef RUNNEL_KERNELS_CPU_RETRIEVAL_FAMILY_H_
#define RUNNEL_KERNELS_CPU_RETRIEVAL_FAMILY_H_

namespace runnel {

class KernelRegistry;

void RegisterRetrievalFamily(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_RETRIEVAL_FAMILY_H_

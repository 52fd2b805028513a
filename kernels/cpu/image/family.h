#ifndef RUNNEL_KERNELS_CPU_IMAGE_FAMILY_H_
#define RUNNEL_KERNELS_CPU_IMAGE_FAMILY_H_

namespace runnel {

class KernelRegistry;

void RegisterImageFamily(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_IMAGE_FAMILY_H_

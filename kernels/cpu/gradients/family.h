#ifndef RUNNEL_KERNELS_CPU_GRADIENTS_FAMILY_H_
#define RUNNEL_KERNELS_CPU_GRADIENTS_FAMILY_H_

namespace runnel {

class KernelRegistry;

void RegisterGradientsFamily(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_GRADIENTS_FAMILY_H_

#ifndef RUNNEL_KERNELS_CPU_MATH_FAMILY_H_
#define RUNNEL_KERNELS_CPU_MATH_FAMILY_H_

namespace runnel {

class KernelRegistry;

void RegisterMathFamily(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_MATH_FAMILY_H_

#ifndef RUNNEL_KERNELS_CPU_VARIANT_MATH_KERNELS_H_
#define RUNNEL_KERNELS_CPU_VARIANT_MATH_KERNELS_H_

#include "framework/execution/kernel_registry.h"

namespace runnel {

// AddN and ZerosLike of lists, optionals and ragged tensors, which gradients of loops use.
void RegisterVariantMathKernels(KernelRegistry& kernels);

// The sum of two tensors of one shape, which may hold variants.
absl::StatusOr<Tensor> AddTensors(const Tensor& a, const Tensor& b, Workers& workers);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_VARIANT_MATH_KERNELS_H_

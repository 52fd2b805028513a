#ifndef RUNNEL_KERNELS_COMMON_TENSOR_ARRAY_KERNELS_H_
#define RUNNEL_KERNELS_COMMON_TENSOR_ARRAY_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// TensorFlow 1's TensorArray: a resource whose elements are each written once.
void RegisterTensorArrayKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_COMMON_TENSOR_ARRAY_KERNELS_H_

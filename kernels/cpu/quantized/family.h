#ifndef RUNNEL_KERNELS_CPU_QUANTIZED_FAMILY_H_
#define RUNNEL_KERNELS_CPU_QUANTIZED_FAMILY_H_

namespace runnel {

class KernelRegistry;

// The ops that compute on quantized tensors. Each rounds as TensorFlow's own kernel does, step by
// step, since a level that differs by one is a different result.
void RegisterQuantizedFamily(KernelRegistry& kernels);

// Its parts.
void RegisterQuantizeKernels(KernelRegistry& kernels);
void RegisterQuantizedArithmeticKernels(KernelRegistry& kernels);
void RegisterQuantizedImageKernels(KernelRegistry& kernels);
void RegisterUniformKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_QUANTIZED_FAMILY_H_

#ifndef RUNNEL_KERNELS_CPU_ELEMENTWISE_KERNELS_H_
#define RUNNEL_KERNELS_CPU_ELEMENTWISE_KERNELS_H_

#include "framework/kernel_registry.h"
#include "framework/parallel.h"
#include "framework/tensor.h"
#include "kernels/cpu/simd/binary_loops.h"
#include "kernels/cpu/simd/unary_loops.h"

namespace runnel {

void RegisterElementwiseKernels(KernelRegistry& kernels);

// Each gives `op` a kernel for inputs of `dtype`.
void AddLoopKernel(KernelRegistry& kernels, std::string_view op, DataType dtype, UnaryLoop loop);
void AddLoopKernel(KernelRegistry& kernels, std::string_view op, DataType dtype, BinaryLoop loop);

// `out` may be `in`.
void RunUnary(const UnaryLoop& loop, float alpha, const Tensor& in, Tensor& out, Workers& workers);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_ELEMENTWISE_KERNELS_H_

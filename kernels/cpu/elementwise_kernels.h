#ifndef RUNNEL_KERNELS_CPU_ELEMENTWISE_KERNELS_H_
#define RUNNEL_KERNELS_CPU_ELEMENTWISE_KERNELS_H_

#include <array>

#include "framework/base/parallel.h"
#include "framework/execution/kernel_registry.h"
#include "framework/tensor/tensor.h"
#include "kernels/cpu/simd/binary_loops.h"
#include "kernels/cpu/simd/unary_loops.h"

namespace runnel {

void RegisterElementwiseKernels(KernelRegistry& kernels);

// Each gives `op` a kernel for inputs of `dtype`.
void AddLoopKernel(KernelRegistry& kernels, std::string_view op, DataType dtype, UnaryLoop loop);
void AddLoopKernel(KernelRegistry& kernels, std::string_view op, DataType dtype, BinaryLoop loop);

// SelectV2 for rows of a condition and two operands, whose elements have four bytes.
void SelectRows(const std::array<RowOperand, 3>& operands, uint32_t* out, int64_t rows,
                int64_t count);

// `out` may be `in`.
void RunUnary(const UnaryLoop& loop, float alpha, const Tensor& in, Tensor& out, Workers& workers);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_ELEMENTWISE_KERNELS_H_

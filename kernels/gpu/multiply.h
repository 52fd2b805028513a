#ifndef RUNNEL_KERNELS_GPU_MULTIPLY_H_
#define RUNNEL_KERNELS_GPU_MULTIPLY_H_

#include "framework/ops/matmul_ops.h"
#include "kernels/gpu/programs/contraction.h"
#include "kernels/gpu/runtime/gpu_stream.h"

namespace runnel::gpu {

// The results must fill one dense stretch of memory, which `finish` numbers from its start.
void Multiply(DataType dtype, const Gemm& gemm, const Finish& finish, GpuStream& stream);
void Multiply(const MatMulPlan& plan, const Tensor& a, const Tensor& b, const Finish& finish,
              Tensor& out, GpuStream& stream);

// For the part of the results from element `first` on, which starts a row.
Finish From(Finish finish, int64_t first);
void FinishAll(const Finish& finish, void* out, int64_t count, GpuStream& stream);

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_MULTIPLY_H_

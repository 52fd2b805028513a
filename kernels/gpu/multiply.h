#ifndef RUNNEL_KERNELS_GPU_MULTIPLY_H_
#define RUNNEL_KERNELS_GPU_MULTIPLY_H_

#include "framework/ops/matmul_ops.h"
#include "kernels/gpu/functors/contraction.h"
#include "kernels/gpu/runtime/gpu_stream.h"

namespace runnel::gpu {

// `dtype` is that of the operands. Those of 16 bits give float32 results, on the tensor cores. The
// results must fill one dense stretch of memory, which `finish` numbers from its start.
absl::Status Multiply(DataType dtype, const Gemm& gemm, const Finish& finish, GpuStream& stream);
absl::Status Multiply(const MatMulPlan& plan, Tensor a, Tensor b, const Finish& finish, Tensor& out,
                      GpuStream& stream);

// Makes a tensor of 16-bit floats one of float32, and leaves any other as it is.
absl::Status Widen(Tensor& tensor, GpuStream& stream);
// Whether the library takes matmuls of operands that have this many elements, whatever their
// shapes.
inline bool FitsLibrary(int64_t elements) { return elements > 0 && elements <= INT32_MAX; }

// Returns the epilogue for the results from element `first` on, which starts a row.
Finish From(Finish finish, int64_t first);
void FinishAll(const Finish& finish, void* out, int64_t count, GpuStream& stream);

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_MULTIPLY_H_

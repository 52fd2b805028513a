#ifndef RUNNEL_KERNELS_GPU_COPY_KERNELS_H_
#define RUNNEL_KERNELS_GPU_COPY_KERNELS_H_

#include "absl/status/statusor.h"
#include "framework/execution/kernel_registry.h"
#include "framework/ops/block_copy.h"
#include "kernels/gpu/runtime/gpu_stream.h"

namespace runnel::gpu {

// `from` is null for zeros.
void MoveBlock(const BlockCopy& copy, const Tensor* from, Tensor& to, GpuStream& stream);
void ClearOnDevice(Tensor& tensor, GpuStream& stream);
// The elements of an input, in a tensor that the kernel may overwrite.
absl::StatusOr<Tensor> TakeWritableInput(KernelContext& c, int index, GpuStream& stream);

// Every op whose plan is a CopyPlan.
void RegisterCopyKernels(KernelRegistry& kernels);

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_COPY_KERNELS_H_

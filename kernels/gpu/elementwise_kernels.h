#ifndef RUNNEL_KERNELS_GPU_ELEMENTWISE_KERNELS_H_
#define RUNNEL_KERNELS_GPU_ELEMENTWISE_KERNELS_H_

#include <string_view>

#include "absl/status/status.h"
#include "framework/execution/kernel_registry.h"
#include "framework/ops/broadcast_plan.h"
#include "kernels/gpu/runtime/gpu_stream.h"

namespace runnel::gpu {

// Adds two tensors of numbers. `out` has the shape that `x` and `y` broadcast to, and may be
// either.
absl::Status AddOnDevice(const Tensor& x, const Tensor& y, Tensor& out, GpuStream& stream);

// Applies an op for which IsFusibleElementwise holds, to operands that broadcast. The result has
// `dtype`.
absl::StatusOr<Tensor> ApplyOnDevice(std::string_view op, std::span<const Tensor> operands,
                                     DataType dtype, GpuStream& stream);

void RegisterElementwiseKernels(KernelRegistry& kernels);

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_ELEMENTWISE_KERNELS_H_

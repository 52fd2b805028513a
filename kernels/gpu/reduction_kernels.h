#ifndef RUNNEL_KERNELS_GPU_REDUCTION_KERNELS_H_
#define RUNNEL_KERNELS_GPU_REDUCTION_KERNELS_H_

#include <string_view>

#include "absl/status/status.h"
#include "framework/execution/kernel_registry.h"
#include "framework/ops/axis_plan.h"
#include "kernels/gpu/runtime/gpu_stream.h"

namespace runnel::gpu {

// Combines the elements along an axis with the binary op of that name, and divides the results.
absl::Status ReduceOnDevice(std::string_view op, const AxisPlan& axis, int64_t divisor,
                            const Tensor& in, Tensor& out, GpuStream& stream);

// Queues the softmax of floats along their last axis.
void SoftmaxOnDevice(const AxisPlan& axis, bool logarithm, const Tensor& in, Tensor& out,
                     GpuStream& stream);

// Reductions, softmax, running sums and batch normalization.
void RegisterReductionKernels(KernelRegistry& kernels);

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_REDUCTION_KERNELS_H_

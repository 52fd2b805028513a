#ifndef RUNNEL_KERNELS_GPU_CONVOLVE_H_
#define RUNNEL_KERNELS_GPU_CONVOLVE_H_

#include "absl/status/status.h"
#include "framework/ops/convolution_ops.h"
#include "kernels/contraction/weight_cache.h"
#include "kernels/gpu/programs/contraction.h"
#include "kernels/gpu/runtime/gpu_stream.h"

namespace runnel::gpu {

// For floats. `filters` is null unless the filter is the same in every run.
absl::Status Convolve(const ConvolutionPlan& plan, const Tensor& in, const Tensor& filter,
                      WeightCache* filters, const Finish& finish, Tensor& out, GpuStream& stream);

// `in` is what the plan's convolution puts out.
absl::Status ConvolveTransposed(const ConvolutionPlan& plan, const Tensor& in, const Tensor& filter,
                                Tensor& out, GpuStream& stream);

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_CONVOLVE_H_

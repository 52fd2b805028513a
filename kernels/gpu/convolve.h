#ifndef RUNNEL_KERNELS_GPU_CONVOLVE_H_
#define RUNNEL_KERNELS_GPU_CONVOLVE_H_

#include "absl/status/status.h"
#include "framework/ops/convolution_ops.h"
#include "kernels/gpu/functors/contraction.h"
#include "kernels/gpu/runtime/gpu_stream.h"

namespace runnel::gpu {

// Queues a convolution of floats. The operands of a float32 result may have 16 bits.
absl::Status Convolve(const ConvolutionPlan& plan, Tensor in, Tensor filter, const Finish& finish,
                      Tensor& out, GpuStream& stream);

// `in` is what the plan's convolution puts out.
absl::Status ConvolveTransposed(const ConvolutionPlan& plan, const Tensor& in, const Tensor& filter,
                                Tensor& out, GpuStream& stream);

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_CONVOLVE_H_

#ifndef RUNNEL_KERNELS_GPU_CUDA_CUDA_QUEUE_H_
#define RUNNEL_KERNELS_GPU_CUDA_CUDA_QUEUE_H_

#include <memory>

#include "absl/status/statusor.h"
#include "kernels/gpu/cuda/driver.h"
#include "kernels/gpu/runtime/platform.h"

namespace runnel::gpu {

// A CUDA stream, on which a batch that comes again is launched as a graph.
absl::StatusOr<std::unique_ptr<Queue>> OpenCudaQueue(const Context& context, bool allows_tf32);

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_CUDA_CUDA_QUEUE_H_

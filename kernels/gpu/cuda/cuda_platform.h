#ifndef RUNNEL_KERNELS_GPU_CUDA_CUDA_PLATFORM_H_
#define RUNNEL_KERNELS_GPU_CUDA_CUDA_PLATFORM_H_

#include <memory>

#include "absl/status/statusor.h"
#include "kernels/gpu/runtime/platform.h"

namespace runnel::gpu {

// FAILED_PRECONDITION, with the remedy, where the driver, a GPU, cuBLAS or cuDNN is missing.
absl::StatusOr<std::shared_ptr<Platform>> OpenCudaPlatform(bool allows_tf32);

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_CUDA_CUDA_PLATFORM_H_

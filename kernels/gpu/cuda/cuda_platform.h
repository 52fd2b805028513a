#ifndef RUNNEL_KERNELS_GPU_CUDA_CUDA_PLATFORM_H_
#define RUNNEL_KERNELS_GPU_CUDA_CUDA_PLATFORM_H_

#include <memory>

#include "absl/status/statusor.h"
#include "kernels/gpu/runtime/platform.h"

namespace runnel::gpu {

struct CudaOptions {
  int ordinal = 0;  // Among the GPUs that CUDA_VISIBLE_DEVICES leaves.
  bool allows_tf32 = false;
  bool may_use_memory_pools = true;  // Tests clear it, to stand in for a GPU that has none.
};

// FAILED_PRECONDITION, with the remedy, where the driver, a GPU, cuBLAS or cuDNN is missing.
absl::StatusOr<std::shared_ptr<Platform>> OpenCudaPlatform(const CudaOptions& options);

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_CUDA_CUDA_PLATFORM_H_

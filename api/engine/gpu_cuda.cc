#include <utility>

#include "api/engine/gpu.h"
#include "framework/base/errors.h"
#include "kernels/gpu/cuda/cuda_platform.h"
#include "kernels/gpu/gpu_accelerator.h"

namespace runnel {

bool HasGpuBackEnd() { return true; }

absl::StatusOr<std::unique_ptr<Accelerator>> OpenGpu(int ordinal, bool allows_tf32) {
  ASSIGN_OR_RETURN(std::shared_ptr<gpu::Platform> platform,
                   gpu::OpenCudaPlatform({ordinal, allows_tf32}));
  return gpu::MakeAccelerator(std::move(platform));
}

}  // namespace runnel

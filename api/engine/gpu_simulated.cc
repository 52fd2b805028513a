#include "api/engine/gpu.h"
#include "framework/base/errors.h"
#include "kernels/gpu/gpu_accelerator.h"
#include "kernels/gpu/simulator/simulated_platform.h"

namespace runnel {

bool HasGpuBackEnd() { return true; }

absl::StatusOr<std::unique_ptr<Accelerator>> OpenGpu(int ordinal, bool /*allows_tf32*/) {
  if (ordinal > 0)
    return FailedPrecondition("visible_device_list names GPU %d, but only 1 is simulated", ordinal);
  return gpu::MakeAccelerator(std::make_shared<gpu::SimulatedPlatform>());
}

}  // namespace runnel

#include "api/engine/gpu.h"
#include "kernels/gpu/gpu_accelerator.h"
#include "kernels/gpu/simulator/simulated_platform.h"

namespace runnel {

absl::StatusOr<std::unique_ptr<Accelerator>> OpenGpu(bool /*allows_tf32*/) {
  return gpu::MakeAccelerator(std::make_shared<gpu::SimulatedPlatform>());
}

}  // namespace runnel

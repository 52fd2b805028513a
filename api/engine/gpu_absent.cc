#include "api/engine/gpu.h"

namespace runnel {

bool HasGpuBackEnd() { return false; }

absl::StatusOr<std::unique_ptr<Accelerator>> OpenGpu(int /*ordinal*/, bool /*allows_tf32*/) {
  return absl::FailedPreconditionError(
      "this build of Runnel has no GPU back end; build it with --config=cuda");
}

}  // namespace runnel

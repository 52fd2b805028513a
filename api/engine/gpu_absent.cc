#include "api/engine/gpu.h"

namespace runnel {

absl::StatusOr<std::unique_ptr<Accelerator>> OpenGpu(bool /*allows_tf32*/) {
  return absl::FailedPreconditionError(
      "this build of Runnel has no GPU back end; build it with --config=cuda");
}

}  // namespace runnel

#ifndef RUNNEL_API_ENGINE_GPU_H_
#define RUNNEL_API_ENGINE_GPU_H_

#include <memory>

#include "absl/status/statusor.h"
#include "framework/accelerator.h"

namespace runnel {

// The build's GPU, or why it cannot be used. The build's configuration picks the definition.
absl::StatusOr<std::unique_ptr<Accelerator>> OpenGpu(bool allows_tf32);

}  // namespace runnel

#endif  // RUNNEL_API_ENGINE_GPU_H_

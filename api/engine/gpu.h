#ifndef RUNNEL_API_ENGINE_GPU_H_
#define RUNNEL_API_ENGINE_GPU_H_

#include <memory>

#include "absl/status/statusor.h"
#include "framework/execution/accelerator.h"

namespace runnel {

// The build's configuration picks the definitions of these two.
bool HasGpuBackEnd();

// One of the machine's GPUs, or why it cannot be used.
absl::StatusOr<std::unique_ptr<Accelerator>> OpenGpu(int ordinal, bool allows_tf32);

}  // namespace runnel

#endif  // RUNNEL_API_ENGINE_GPU_H_

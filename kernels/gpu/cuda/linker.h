#ifndef RUNNEL_KERNELS_GPU_CUDA_LINKER_H_
#define RUNNEL_KERNELS_GPU_CUDA_LINKER_H_

#include <string>

#include "absl/status/statusor.h"

namespace runnel::gpu {

// Returns an image that the driver can load: the PTX itself, or if that calls functions of
// math_library.cu, machine code that is linked with them. The context must be current.
absl::StatusOr<std::string> LinkWithMathLibrary(const std::string& ptx);

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_CUDA_LINKER_H_

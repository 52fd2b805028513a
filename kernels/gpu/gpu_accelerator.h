#ifndef RUNNEL_KERNELS_GPU_GPU_ACCELERATOR_H_
#define RUNNEL_KERNELS_GPU_GPU_ACCELERATOR_H_

#include <memory>

#include "framework/execution/accelerator.h"
#include "kernels/gpu/runtime/platform.h"

namespace runnel::gpu {

std::unique_ptr<Accelerator> MakeAccelerator(std::shared_ptr<Platform> platform);

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_GPU_ACCELERATOR_H_

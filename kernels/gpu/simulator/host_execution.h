#ifndef RUNNEL_KERNELS_GPU_SIMULATOR_HOST_EXECUTION_H_
#define RUNNEL_KERNELS_GPU_SIMULATOR_HOST_EXECUTION_H_

#include <functional>
#include <span>

#include "kernels/gpu/runtime/commands.h"

namespace runnel::gpu {

// What the handle of generated code points to on the simulator. It runs a whole launch.
using HostKernel = std::function<void(std::span<const int64_t> parameters)>;

// Runs a functor, a matmul or generated code on the caller. A functor's threads run last first, so
// that one that counts on their order shows.
void ExecuteOnHost(const Command& command);

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_SIMULATOR_HOST_EXECUTION_H_

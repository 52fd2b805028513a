#ifndef RUNNEL_KERNELS_GPU_SIMULATOR_HOST_EXECUTION_H_
#define RUNNEL_KERNELS_GPU_SIMULATOR_HOST_EXECUTION_H_

#include "kernels/gpu/runtime/commands.h"

namespace runnel::gpu {

// Runs a program's threads on the caller, last first, so that one that counts on their order shows.
void ExecuteOnHost(const Command& command);

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_SIMULATOR_HOST_EXECUTION_H_

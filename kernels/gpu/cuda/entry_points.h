#ifndef RUNNEL_KERNELS_GPU_CUDA_ENTRY_POINTS_H_
#define RUNNEL_KERNELS_GPU_CUDA_ENTRY_POINTS_H_

#include <cstdint>

#include "kernels/gpu/functors/team.h"

namespace runnel::gpu {

// The kernel that runs the functor at that index of Functors. It takes the functor and a Grid.
const void* EntryPoint(int64_t functor);

// The kernel of one thread that takes the handle of a conditional node and a GuardTest, and sets
// the node's condition to the test's outcome.
const void* GuardEntryPoint();

// The least number of threads in a block. A larger team has a block to itself.
inline constexpr int kBlockSize = 256;

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_CUDA_ENTRY_POINTS_H_

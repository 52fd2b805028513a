#ifndef RUNNEL_KERNELS_GPU_CUDA_CUDA_QUEUE_H_
#define RUNNEL_KERNELS_GPU_CUDA_CUDA_QUEUE_H_

#include <memory>

#include "kernels/gpu/cuda/cuda_stream.h"
#include "kernels/gpu/cuda/driver.h"
#include "kernels/gpu/runtime/platform.h"

namespace runnel::gpu {

// A queue on `stream`, whose recordings are CUDA graphs.
std::unique_ptr<Queue> MakeCudaQueue(const Context& context, std::shared_ptr<CudaStream> stream,
                                     bool uses_memory_pools);

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_CUDA_CUDA_QUEUE_H_

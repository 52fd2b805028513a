#ifndef RUNNEL_KERNELS_GPU_CUDA_CUDA_GRAPH_H_
#define RUNNEL_KERNELS_GPU_CUDA_CUDA_GRAPH_H_

#include <cuda_runtime_api.h>

#include "absl/status/statusor.h"
#include "kernels/gpu/cuda/cuda_stream.h"
#include "kernels/gpu/runtime/commands.h"

namespace runnel::gpu {

// Makes a CUDA graph of the commands, with a conditional node for each Guard. The caller owns it.
absl::StatusOr<cudaGraphExec_t> RecordGraph(const CommandList& commands, CudaStream& stream);

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_CUDA_CUDA_GRAPH_H_

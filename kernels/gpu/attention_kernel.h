#ifndef RUNNEL_KERNELS_GPU_ATTENTION_KERNEL_H_
#define RUNNEL_KERNELS_GPU_ATTENTION_KERNEL_H_

#include "framework/execution/kernel_registry.h"
#include "kernels/gpu/attention_tiling.h"

namespace runnel::gpu {

// Where the tiling applies, the kernel takes a tile of one head's queries at a time through both
// matmuls, so memory is linear in the sequence. Any other attention runs its definition.
void RegisterAttentionKernel(const AttentionTiling& tiling, KernelRegistry& kernels);

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_ATTENTION_KERNEL_H_

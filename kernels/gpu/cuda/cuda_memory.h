#ifndef RUNNEL_KERNELS_GPU_CUDA_CUDA_MEMORY_H_
#define RUNNEL_KERNELS_GPU_CUDA_CUDA_MEMORY_H_

#include <cuda_runtime_api.h>

#include <cstddef>

#include "framework/memory/allocator.h"
#include "kernels/gpu/cuda/driver.h"

namespace runnel::gpu {

// Allocates and frees in a stream's order, which needs a GPU that has memory pools.
class StreamOrderedMemory final : public Allocator {
 public:
  StreamOrderedMemory(const Context& context, cudaStream_t stream)
      : context_(context), stream_(stream) {}
  void* Allocate(size_t bytes) override;
  void Deallocate(void* data, size_t bytes) override;
  bool host_accessible() const override { return false; }

 private:
  const Context& context_;
  cudaStream_t stream_;
};

// Giving it back waits for all the work on the GPU.
class LastingMemory final : public Allocator {
 public:
  explicit LastingMemory(const Context& context) : context_(context) {}
  void* Allocate(size_t bytes) override;
  void Deallocate(void* data, size_t bytes) override;
  bool host_accessible() const override { return false; }

 private:
  const Context& context_;
};

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_CUDA_CUDA_MEMORY_H_

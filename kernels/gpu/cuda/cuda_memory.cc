#include "kernels/gpu/cuda/cuda_memory.h"

namespace runnel::gpu {
namespace {

template <typename Allocation>
void* AllocateWith(const Context& context, Allocation allocate) {
  const Context::Scope scope(context);
  void* data = nullptr;
  return CudaStatus(allocate(&data), "allocate").ok() ? data : nullptr;
}

}  // namespace

void* StreamOrderedMemory::Allocate(size_t bytes) {
  return AllocateWith(context_, [&](void** data) { return cudaMallocAsync(data, bytes, stream_); });
}

void StreamOrderedMemory::Deallocate(void* data, size_t /*bytes*/) {
  const Context::Scope scope(context_);
  cudaFreeAsync(data, stream_);
}

void* LastingMemory::Allocate(size_t bytes) {
  return AllocateWith(context_, [&](void** data) { return cudaMalloc(data, bytes); });
}

void LastingMemory::Deallocate(void* data, size_t /*bytes*/) {
  const Context::Scope scope(context_);
  cudaFree(data);
}

void* PinnedMemory::Allocate(size_t bytes) {
  return AllocateWith(context_,
                      [&](void** data) { return cudaHostAlloc(data, bytes, cudaHostAllocMapped); });
}

void PinnedMemory::Deallocate(void* data, size_t /*bytes*/) {
  const Context::Scope scope(context_);
  cudaFreeHost(data);
}

}  // namespace runnel::gpu

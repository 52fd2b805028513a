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
  context_.Release([&] {
    cudaFreeAsync(data, stream_);
    // The driver's pool gives memory back to the system only when a stream is synchronized.
    cudaStreamSynchronize(stream_);
  });
}

void* LastingMemory::Allocate(size_t bytes) {
  return AllocateWith(context_, [&](void** data) { return cudaMalloc(data, bytes); });
}

void LastingMemory::Deallocate(void* data, size_t /*bytes*/) {
  context_.Release([&] { cudaFree(data); });
}

}  // namespace runnel::gpu

#ifndef RUNNEL_FRAMEWORK_EXECUTION_BUFFER_POOL_H_
#define RUNNEL_FRAMEWORK_EXECUTION_BUFFER_POOL_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "framework/memory/allocator.h"
#include "framework/memory/size_class.h"
#include "framework/tensor/buffer.h"
#include "framework/tensor/tensor.h"

namespace runnel {

// A BufferPool recycles buffers from one run to the next, so that a warm run allocates only the
// results that it returns. One thread uses a pool at a time. Tensors need not be released to the
// pool, and may outlive it.
class BufferPool {
 public:
  // A pool keeps at most this many idle bytes between runs.
  static constexpr size_t kMaxIdleBytes = size_t{256} << 20;

  explicit BufferPool(Allocator& allocator = HostAllocator()) : allocator_(allocator) {}
  BufferPool(const BufferPool&) = delete;
  BufferPool& operator=(const BufferPool&) = delete;
  ~BufferPool();

  absl::StatusOr<Tensor> Allocate(DataType dtype, const Shape& shape);
  // Allocates as Allocate does, but skips computing the element count and TensorBytes, which the
  // caller already knows.
  absl::Status AllocateInto(Tensor& tensor, DataType dtype, const Shape& shape, int64_t size,
                            size_t bytes);

  // Empties `tensor`, and keeps its buffer if that was the last reference.
  void Release(Tensor& tensor);

  // Frees the buffers that have lain unused since the last call. Call it after each run.
  void Trim();
  void FreeIdle();
  // Returns the idle bytes as of the last call of Trim or FreeIdle.
  size_t idle_bytes() const { return idle_bytes_; }

  // Returns how many buffers the pool has taken from its allocator.
  int64_t allocations() const { return allocations_; }

 private:
  struct Idle {
    Buffer* buffer;
    uint64_t generation;
  };

  Allocator& allocator_;
  std::array<std::vector<Idle>, kSizeClasses> idle_;
  size_t classes_in_use_ = 0;
  size_t idle_bytes_ = 0;
  uint64_t generation_ = 0;
  int64_t allocations_ = 0;
};

// A Scratch is a temporary tensor, which returns to its pool at the end of the scope.
class Scratch {
 public:
  explicit Scratch(BufferPool& pool) : pool_(pool) {}
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { pool_.Release(tensor_); }

  absl::Status Allocate(DataType dtype, const Shape& shape);
  Tensor& operator*() { return tensor_; }
  Tensor* operator->() { return &tensor_; }

 private:
  BufferPool& pool_;
  Tensor tensor_;
};

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_EXECUTION_BUFFER_POOL_H_

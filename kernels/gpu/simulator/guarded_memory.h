#ifndef RUNNEL_KERNELS_GPU_SIMULATOR_GUARDED_MEMORY_H_
#define RUNNEL_KERNELS_GPU_SIMULATOR_GUARDED_MEMORY_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/functional/function_ref.h"
#include "absl/synchronization/mutex.h"
#include "framework/memory/allocator.h"

namespace runnel::gpu {

// An address space that faults when it is touched, except within Access. Thread-safe.
class GuardedMemory final : public Allocator {
 public:
  explicit GuardedMemory(size_t capacity);
  GuardedMemory(const GuardedMemory&) = delete;
  GuardedMemory& operator=(const GuardedMemory&) = delete;
  ~GuardedMemory() override;

  // The bytes start as all ones, which is NaN, or -1.
  void* Allocate(size_t bytes) override;
  void Deallocate(void* data, size_t bytes) override;
  bool host_accessible() const override { return false; }

  void Access(absl::FunctionRef<void()> work);
  bool Contains(const void* data) const { return data >= base_ && data < base_ + capacity_; }
  size_t bytes_in_use() const;

 private:
  const size_t capacity_;
  char* const base_;
  mutable absl::Mutex mutex_;
  size_t end_ ABSL_GUARDED_BY(mutex_) = 0;
  size_t in_use_ ABSL_GUARDED_BY(mutex_) = 0;
  std::map<size_t, std::vector<char*>> free_by_size_ ABSL_GUARDED_BY(mutex_);
  std::vector<std::pair<char*, size_t>> to_poison_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_SIMULATOR_GUARDED_MEMORY_H_

#ifndef RUNNEL_KERNELS_GPU_SIMULATOR_GUARDED_MEMORY_H_
#define RUNNEL_KERNELS_GPU_SIMULATOR_GUARDED_MEMORY_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <vector>

#include "absl/functional/function_ref.h"
#include "framework/allocator.h"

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
  mutable std::mutex mutex_;
  size_t end_ = 0, in_use_ = 0;
  std::map<size_t, std::vector<char*>> free_;  // By size.
  std::vector<std::pair<char*, size_t>> to_poison_;
};

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_SIMULATOR_GUARDED_MEMORY_H_

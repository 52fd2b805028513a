#ifndef RUNNEL_FRAMEWORK_MEMORY_DEVICE_MEMORY_H_
#define RUNNEL_FRAMEWORK_MEMORY_DEVICE_MEMORY_H_

#include <cstddef>
#include <memory>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "framework/memory/allocator.h"
#include "framework/memory/budget.h"

namespace runnel {

// Counts the memory that one session holds on its accelerator, in use or idle, and keeps that
// within the session's limits. Thread-safe.
class DeviceMemory {
 public:
  // Counted is an allocator that takes from `source` only what the limits of `memory` allow. It
  // must not outlive either argument.
  class Counted final : public Allocator {
   public:
    Counted(Allocator& source, DeviceMemory& memory) : source_(source), memory_(memory) {}

    void* Allocate(size_t bytes) override;
    void Deallocate(void* data, size_t bytes) override;
    bool host_accessible() const override { return false; }

   private:
    Allocator& source_;
    DeviceMemory& memory_;
  };

  // If `budget` is not null, device memory counts against that budget along with host memory.
  DeviceMemory(Allocator& lasting_source, size_t max_bytes, std::shared_ptr<Budget> budget);

  // Returns the allocator for memory that outlives a run. Allocating and freeing through it are
  // slow.
  Allocator& lasting() { return lasting_; }

 private:
  bool Take(size_t bytes);
  void Return(size_t bytes);

  Counted lasting_;
  const size_t max_bytes_;
  const std::shared_ptr<Budget> budget_;
  absl::Mutex mutex_;
  size_t bytes_ ABSL_GUARDED_BY(mutex_) = 0;
  Charge charge_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_MEMORY_DEVICE_MEMORY_H_

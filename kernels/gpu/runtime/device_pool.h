#ifndef RUNNEL_KERNELS_GPU_RUNTIME_DEVICE_POOL_H_
#define RUNNEL_KERNELS_GPU_RUNTIME_DEVICE_POOL_H_

#include <array>
#include <cstddef>
#include <functional>
#include <utility>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "framework/memory/allocator.h"
#include "framework/memory/size_class.h"

namespace runnel::gpu {

// The device memory of one queue. A block is reused at once, since the queue's order keeps its old
// and new users apart. Runs that ask for the same sizes in the same order get the same addresses,
// which is what lets their commands be replayed.
class DevicePool final : public Allocator {
 public:
  // `drain` must return once nothing queued uses the blocks that have been given back.
  DevicePool(Allocator& source, std::function<void()> drain)
      : source_(source), drain_(std::move(drain)) {}
  DevicePool(const DevicePool&) = delete;
  DevicePool& operator=(const DevicePool&) = delete;
  ~DevicePool() override { FreeIdle(); }

  void* Allocate(size_t bytes) override;
  void Deallocate(void* data, size_t bytes) override;
  bool host_accessible() const override { return false; }

  // Frees the blocks that have lain unused since the last call. Nothing may be queued.
  void Trim() { Free(/*spares_recent=*/true); }
  void FreeIdle() { Free(/*spares_recent=*/false); }
  size_t idle_bytes() const;

 private:
  struct Idle {
    void* data;
    bool is_recent;
  };

  void Free(bool spares_recent);

  Allocator& source_;
  const std::function<void()> drain_;
  mutable absl::Mutex mutex_;  // A TensorArray that has been stored may end on another thread.
  std::array<std::vector<Idle>, kSizeClasses> idle_ ABSL_GUARDED_BY(mutex_);
  size_t idle_bytes_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_RUNTIME_DEVICE_POOL_H_

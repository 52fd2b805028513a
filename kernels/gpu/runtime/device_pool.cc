#include "kernels/gpu/runtime/device_pool.h"

#include <algorithm>
#include <utility>

namespace runnel::gpu {

void* DevicePool::Allocate(size_t bytes) {
  const size_t size_class = SizeClassOf(bytes);
  {
    const absl::MutexLock lock(mutex_);
    if (std::vector<Idle>& blocks = idle_[size_class]; !blocks.empty()) {
      void* const data = blocks.back().data;
      blocks.pop_back();
      idle_bytes_ -= BytesOfClass(size_class);
      return data;
    }
  }
  if (void* const data = source_.Allocate(BytesOfClass(size_class))) return data;
  drain_();
  FreeIdle();
  return source_.Allocate(BytesOfClass(size_class));
}

void DevicePool::Deallocate(void* data, size_t bytes) {
  const absl::MutexLock lock(mutex_);
  idle_[SizeClassOf(bytes)].push_back({data, true});
  idle_bytes_ += BytesOfClass(SizeClassOf(bytes));
}

size_t DevicePool::idle_bytes() const {
  const absl::MutexLock lock(mutex_);
  return idle_bytes_;
}

void DevicePool::Free(bool spares_recent) {
  const absl::MutexLock lock(mutex_);
  for (size_t size_class = 0; size_class < kSizeClasses; ++size_class) {
    std::vector<Idle>& blocks = idle_[size_class];
    if (blocks.empty()) continue;
    const size_t size = BytesOfClass(size_class);
    std::ranges::sort(blocks, {}, &Idle::data);
    idle_bytes_ -= size * std::erase_if(blocks, [&](const Idle& block) {
                     if (block.is_recent && spares_recent) return false;
                     source_.Deallocate(block.data, size);
                     return true;
                   });
    for (Idle& block : blocks) block.is_recent = false;
  }
}

}  // namespace runnel::gpu

#include "kernels/gpu/runtime/device_pool.h"

#include <algorithm>
#include <utility>

namespace runnel::gpu {

void* DevicePool::Allocate(size_t bytes) {
  const size_t size_class = SizeClassOf(bytes);
  {
    const std::lock_guard lock(mutex_);
    if (std::vector<Idle>& blocks = idle_[size_class]; !blocks.empty()) {
      void* const data = blocks.back().data;
      blocks.pop_back();
      return data;
    }
  }
  if (void* const data = source_.Allocate(BytesOfClass(size_class))) return data;
  drain_();
  Keep(0);
  return source_.Allocate(BytesOfClass(size_class));
}

void DevicePool::Deallocate(void* data, size_t bytes) {
  const std::lock_guard lock(mutex_);
  idle_[SizeClassOf(bytes)].push_back({data, true});
}

void DevicePool::Keep(size_t bytes) {
  const std::lock_guard lock(mutex_);
  for (size_t size_class = 0; size_class < kSizeClasses; ++size_class) {
    std::vector<Idle>& blocks = idle_[size_class];
    if (blocks.empty()) continue;
    const size_t size = BytesOfClass(size_class);
    std::ranges::sort(blocks, {}, &Idle::data);
    std::erase_if(blocks, [&](const Idle& block) {
      const bool stays = block.is_recent && size <= bytes;
      if (stays) {
        bytes -= size;
      } else {
        source_.Deallocate(block.data, size);
      }
      return !stays;
    });
    for (Idle& block : blocks) block.is_recent = false;
  }
}

}  // namespace runnel::gpu

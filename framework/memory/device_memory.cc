#include "framework/memory/device_memory.h"

#include <utility>

#include "absl/synchronization/mutex.h"

namespace runnel {

void* DeviceMemory::Counted::Allocate(size_t bytes) {
  if (!memory_.Take(bytes)) return nullptr;
  void* const data = source_.Allocate(bytes);
  if (data == nullptr) memory_.Return(bytes);
  return data;
}

void DeviceMemory::Counted::Deallocate(void* data, size_t bytes) {
  source_.Deallocate(data, bytes);
  memory_.Return(bytes);
}

DeviceMemory::DeviceMemory(Allocator& lasting_source, size_t max_bytes,
                           std::shared_ptr<Budget> budget)
    : lasting_(lasting_source, *this), max_bytes_(max_bytes), budget_(std::move(budget)) {}

bool DeviceMemory::Take(size_t bytes) {
  const Budget::Scope scope(budget_.get());
  const absl::MutexLock lock(mutex_);
  if (bytes > max_bytes_ - bytes_ || !charge_.Set(bytes_ + bytes)) return false;
  bytes_ += bytes;
  return true;
}

void DeviceMemory::Return(size_t bytes) {
  const Budget::Scope scope(budget_.get());
  const absl::MutexLock lock(mutex_);
  charge_.Set(bytes_ -= bytes);
}

}  // namespace runnel

#include "framework/execution/resource_table.h"

#include "absl/synchronization/mutex.h"

namespace runnel {

ObjectRef ResourceSlot::Get() const {
  const absl::MutexLock lock(mutex_);
  return resource_;
}

ObjectRef ResourceSlot::GetOrCreate(absl::FunctionRef<ObjectRef()> create) {
  const absl::MutexLock lock(mutex_);
  if (resource_ == nullptr) resource_ = create();
  return resource_;
}

bool ResourceSlot::Destroy() {
  const absl::MutexLock lock(mutex_);
  return std::exchange(resource_, nullptr) != nullptr;
}

std::shared_ptr<ResourceSlot> ResourceTable::Slot(Kind kind, const std::string& name) {
  const absl::MutexLock lock(mutex_);
  std::shared_ptr<ResourceSlot>& slot = slots_[kind][name];
  if (slot == nullptr) slot = std::make_shared<ResourceSlot>(name);
  return slot;
}

void ResourceTable::Forget(Kind kind) {
  const absl::MutexLock lock(mutex_);
  slots_.erase(kind);
}

std::unique_ptr<ResourceTable> ResourceTable::CopyWithout(Kind kind) {
  auto copy = std::make_unique<ResourceTable>();
  const absl::MutexLock lock(mutex_);
  const absl::MutexLock copy_lock(copy->mutex_);
  copy->slots_ = slots_;
  copy->slots_.erase(kind);
  return copy;
}

}  // namespace runnel

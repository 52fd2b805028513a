#include "framework/resource_table.h"

namespace runnel {

ObjectRef ResourceSlot::Get() const {
  const std::lock_guard lock(mutex_);
  return resource_;
}

ObjectRef ResourceSlot::GetOrCreate(absl::FunctionRef<ObjectRef()> create) {
  const std::lock_guard lock(mutex_);
  if (resource_ == nullptr) resource_ = create();
  return resource_;
}

bool ResourceSlot::Destroy() {
  const std::lock_guard lock(mutex_);
  return std::exchange(resource_, nullptr) != nullptr;
}

std::shared_ptr<ResourceSlot> ResourceTable::Slot(Kind kind, const std::string& name) {
  const std::lock_guard lock(mutex_);
  std::shared_ptr<ResourceSlot>& slot = slots_[kind][name];
  if (slot == nullptr) slot = std::make_shared<ResourceSlot>(name);
  return slot;
}

void ResourceTable::Forget(Kind kind) {
  const std::lock_guard lock(mutex_);
  slots_.erase(kind);
}

std::unique_ptr<ResourceTable> ResourceTable::CopyWithout(Kind kind) {
  auto copy = std::make_unique<ResourceTable>();
  const std::lock_guard lock(mutex_);
  copy->slots_ = slots_;
  copy->slots_.erase(kind);
  return copy;
}

}  // namespace runnel

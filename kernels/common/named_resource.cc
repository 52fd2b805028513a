#include "kernels/common/named_resource.h"

#include <string>

#include "absl/strings/str_cat.h"

namespace runnel {

std::shared_ptr<ResourceSlot> NamedSlot(RunContext& run, const std::string& name) {
  return run.resources->Slot(ResourceTable::Kind::kNamed, name);
}

absl::Status OpenNamedResource(KernelContext& c, std::string_view prefix,
                               absl::FunctionRef<absl::StatusOr<ObjectRef>()> create) {
  auto& handle = c.state<Tensor>();
  if (!handle.has_value()) {
    const std::string name =
        absl::StrCat(prefix, c.attr("container").text(), "/", c.attr("shared_name").text());
    handle = Tensor::OfObject(DataType::kResource, NamedSlot(c.run(), name));
  }
  absl::Status status;
  static_cast<ResourceSlot&>(*handle.scalar<ObjectRef>()).GetOrCreate([&] {
    const absl::StatusOr<ObjectRef> made = create();
    status = made.status();
    return made.value_or(nullptr);
  });
  c.output(0) = handle;
  return status;
}

absl::StatusOr<ObjectRef> FollowHandle(const Tensor& handle, std::string_view noun) {
  ObjectRef object = handle.size() == 1 ? handle.scalar<ObjectRef>() : nullptr;
  const auto* slot = dynamic_cast<const ResourceSlot*>(object.get());
  if (slot == nullptr) return object;
  ObjectRef resource = slot->Get();
  if (resource == nullptr) return NotFound("%s '%s' has been destroyed", noun, slot->name());
  return resource;
}

}  // namespace runnel

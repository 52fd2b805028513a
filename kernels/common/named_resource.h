#ifndef RUNNEL_KERNELS_COMMON_NAMED_RESOURCE_H_
#define RUNNEL_KERNELS_COMMON_NAMED_RESOURCE_H_

#include <memory>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "framework/base/errors.h"
#include "framework/execution/kernel.h"
#include "framework/execution/resource_table.h"

namespace runnel {

// The place of a resource that belongs to the session, as its lookup tables do.
std::shared_ptr<ResourceSlot> NamedSlot(RunContext& run, const std::string& name);

// Sets output 0 to the handle of the resource that the node's container and shared_name stand for.
// Each run makes it if there is none, since it may have been destroyed
// after the last. `prefix` keeps the names of one kind of resource from those of others. The
// kernel's state is the handle.
absl::Status OpenNamedResource(KernelContext& c, std::string_view prefix,
                               absl::FunctionRef<absl::StatusOr<ObjectRef>()> create);

// What a handle refers to, whether that has a name or not. Null if the tensor is not one handle.
// `noun` is like "table".
absl::StatusOr<ObjectRef> FollowHandle(const Tensor& handle, std::string_view noun);

template <typename Resource>
absl::StatusOr<std::shared_ptr<Resource>> ResourceOf(const Tensor& handle, std::string_view noun) {
  ASSIGN_OR_RETURN(ObjectRef object, FollowHandle(handle, noun));
  if (auto resource = std::dynamic_pointer_cast<Resource>(std::move(object))) return resource;
  return InvalidArgument("the handle names no %s of the kind that this op works on", noun);
}

}  // namespace runnel

#endif  // RUNNEL_KERNELS_COMMON_NAMED_RESOURCE_H_

#ifndef RUNNEL_FRAMEWORK_RESOURCE_TABLE_H_
#define RUNNEL_FRAMEWORK_RESOURCE_TABLE_H_

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "absl/functional/function_ref.h"
#include "framework/tensor.h"

namespace runnel {

// A session's state other than its variables, such as lookup tables and random streams. It outlives
// plans and kernels. Thread-safe.
class ResourceTable {
 public:
  // `key` should begin with the kind of resource. `create` runs under the table's lock.
  ObjectRef FindOrCreate(const std::string& key, absl::FunctionRef<ObjectRef()> create) {
    const std::lock_guard lock(mutex_);
    ObjectRef& resource = resources_[key];
    if (resource == nullptr) resource = create();
    return resource;
  }

 private:
  std::mutex mutex_;
  std::map<std::string, ObjectRef> resources_;
};

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_RESOURCE_TABLE_H_

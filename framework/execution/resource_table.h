#ifndef RUNNEL_FRAMEWORK_EXECUTION_RESOURCE_TABLE_H_
#define RUNNEL_FRAMEWORK_EXECUTION_RESOURCE_TABLE_H_

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <utility>

#include "absl/base/thread_annotations.h"
#include "absl/functional/function_ref.h"
#include "absl/synchronization/mutex.h"
#include "framework/tensor/tensor.h"

namespace runnel {

// A ResourceSlot holds one named resource, and is what the resource's handles point to. As in
// TensorFlow, a handle stays valid when its resource is destroyed, and then refers to the next
// resource that is made under that name. All methods are thread-safe.
class ResourceSlot final : public Object {
 public:
  explicit ResourceSlot(std::string name) : name_(std::move(name)) {}

  const std::string& name() const { return name_; }
  // Returns null if the resource has been destroyed or has not been made.
  ObjectRef Get() const;
  // Returns the resource, calling `create` if there is none. `create` runs under the slot's lock,
  // and may return null.
  ObjectRef GetOrCreate(absl::FunctionRef<ObjectRef()> create);
  // Empties the slot, and returns whether it held a resource. The resource is freed once the ops
  // that are using it have ended.
  bool Destroy();

 private:
  const std::string name_;
  mutable absl::Mutex mutex_;
  ObjectRef resource_ ABSL_GUARDED_BY(mutex_);
};

// A ResourceTable holds a session's state other than its variables, and outlives plans and kernels.
// All methods are thread-safe.
class ResourceTable {
 public:
  enum class Kind : uint8_t {
    // A named resource is one that a graph has a handle to, such as a table, a queue or a
    // tokenizer.
    kNamed,
    kRandomStream,
  };

  std::shared_ptr<ResourceSlot> Slot(Kind kind, const std::string& name);
  // Makes later calls of Slot return new slots for this kind. The slots that kernels already hold
  // are unchanged.
  void Forget(Kind kind);
  // Returns a table that shares this one's slots, except for those of `kind`.
  std::unique_ptr<ResourceTable> CopyWithout(Kind kind);

 private:
  absl::Mutex mutex_;
  std::map<Kind, std::map<std::string, std::shared_ptr<ResourceSlot>>> slots_
      ABSL_GUARDED_BY(mutex_);
};

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_EXECUTION_RESOURCE_TABLE_H_

#ifndef RUNNEL_FRAMEWORK_RESOURCE_TABLE_H_
#define RUNNEL_FRAMEWORK_RESOURCE_TABLE_H_

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <utility>

#include "absl/base/thread_annotations.h"
#include "absl/functional/function_ref.h"
#include "absl/synchronization/mutex.h"
#include "framework/tensor.h"

namespace runnel {

// The place of one named resource, to which its handles refer. As in TensorFlow, they outlast the
// resource's destruction, and lead to the next one that is made under that name. Thread-safe.
class ResourceSlot final : public Object {
 public:
  explicit ResourceSlot(std::string name) : name_(std::move(name)) {}

  const std::string& name() const { return name_; }
  // Null if the resource has been destroyed, or has not been made.
  ObjectRef Get() const;
  // `create` runs under the slot's lock, and may give null.
  ObjectRef GetOrCreate(absl::FunctionRef<ObjectRef()> create);
  // Returns whether there was a resource. It is freed once the ops that are using it have ended.
  bool Destroy();

 private:
  const std::string name_;
  mutable absl::Mutex mutex_;
  ObjectRef resource_ ABSL_GUARDED_BY(mutex_);
};

// A session's state other than its variables. It outlives plans and kernels. Thread-safe.
class ResourceTable {
 public:
  enum class Kind : uint8_t {
    kNamed,  // Whatever a graph names and has a handle to, such as a table, a queue or a tokenizer.
    kRandomStream,
  };

  std::shared_ptr<ResourceSlot> Slot(Kind kind, const std::string& name);
  // Later calls of Slot give new slots for this kind. Those that kernels hold are left as they are.
  void Forget(Kind kind);
  // The copy shares the slots of all other kinds.
  std::unique_ptr<ResourceTable> CopyWithout(Kind kind);

 private:
  absl::Mutex mutex_;
  std::map<Kind, std::map<std::string, std::shared_ptr<ResourceSlot>>> slots_
      ABSL_GUARDED_BY(mutex_);
};

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_RESOURCE_TABLE_H_

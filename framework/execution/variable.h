#ifndef RUNNEL_FRAMEWORK_EXECUTION_VARIABLE_H_
#define RUNNEL_FRAMEWORK_EXECUTION_VARIABLE_H_

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "framework/graph/attr.h"
#include "framework/tensor/tensor.h"

namespace runnel {

class WeightStore;

// A plan may freeze a variable, which means treating its value as a constant. A session's
// FrozenEpoch advances whenever a frozen variable is written, which invalidates such plans.
using FrozenEpoch = std::atomic<uint64_t>;

// A Variable is the storage of a resource or reference variable. Each read and update is atomic. A
// tensor that has been read never changes, because an update first copies a value that is shared.
class Variable final : public Object {
 public:
  Variable(std::string name, std::shared_ptr<FrozenEpoch> epoch)
      : name_(std::move(name)), epoch_(std::move(epoch)) {}

  ~Variable() override;

  const std::string& name() const { return name_; }
  bool is_initialized() const;
  // Returns the value, which must have `dtype` unless that is kInvalid.
  absl::StatusOr<Tensor> Read(DataType dtype = DataType::kInvalid) const;

  // Calls `update` under the lock, on the value or on an empty tensor if there is none yet.
  absl::Status Write(absl::FunctionRef<absl::Status(Tensor&)> update);
  // Works as Write does, but requires an existing value of `dtype`, whose elements `update` may
  // overwrite.
  absl::Status Modify(DataType dtype, absl::FunctionRef<absl::Status(Tensor&)> update);

  // Returns the value, and promises to advance the epoch on the next write. Returns nothing for
  // a variable that is uninitialized, or is written so often that replanning would not pay.
  std::optional<Literal> Freeze(WeightStore* store);
  // Makes a large value a weight of the store, until the next write. The variable then keeps no
  // copy of its own, and a read unpacks the weight if it must.
  void MoveToStore(WeightStore& store);

  // Compiled code may leave the value in a GPU's memory for its next call. All the methods above,
  // and a fork, first copy it back to the host with this function.
  using Download = std::function<absl::StatusOr<Tensor>(const Tensor&)>;
  // Reads the value as Read does, but leaves one that lies in `device_memory` there. Returns an
  // empty tensor if there is no value.
  Tensor Peek(const Allocator* device_memory) const;
  // Must be called before a value in a GPU's memory is stored. The caller must not hold any
  // variable's lock.
  void AllowDeviceValues();
  // Works as Write does, but `update` gets the value wherever it lies, and may store a device
  // tensor that `download` can fetch.
  absl::Status WriteAnywhere(const Download& download,
                             absl::FunctionRef<absl::Status(Tensor&)> update);

 private:
  friend class VariableTable;

  absl::Status BringToHost() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  absl::StatusOr<Tensor> HostValue() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  absl::Status TakeBackWeight() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void MakeWeight(WeightStore* store) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  absl::Status CheckReadable(DataType dtype) const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void Thaw() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const std::string name_;
  const std::shared_ptr<FrozenEpoch> epoch_;
  mutable absl::Mutex mutex_;
  mutable Download download_
      ABSL_GUARDED_BY(mutex_);  // `download_` keeps the memory of `value_` alive.
  mutable Tensor value_ ABSL_GUARDED_BY(mutex_);
  std::optional<Literal> weight_ ABSL_GUARDED_BY(mutex_);  // When set, this replaces `value_`.
  mutable std::optional<std::chrono::steady_clock::time_point> last_read_of_weight_
      ABSL_GUARDED_BY(mutex_);
  std::atomic<bool> allows_device_values_ = false;
  bool frozen_ ABSL_GUARDED_BY(mutex_) = false;
  int thaws_ ABSL_GUARDED_BY(mutex_) = 0;
};

// A VariableTable holds a session's variables by name. All methods are thread-safe.
class VariableTable {
 public:
  std::shared_ptr<Variable> FindOrCreate(const std::string& container, const std::string& name);
  std::vector<std::shared_ptr<Variable>> All();
  // Returns a table of new variables with the same values.
  std::unique_ptr<VariableTable> Copy();

  // A plan reads the epoch before it freezes variables, and stays valid for as long as the epoch is
  // unchanged.
  uint64_t frozen_epoch() const { return epoch_->load(std::memory_order_acquire); }

  // Declares that plans are being made for export, so that no other call can write their variables.
  void MarkFinal() { is_final_ = true; }
  bool is_final() const { return is_final_; }

 private:
  std::atomic<bool> is_final_ = false;
  const std::shared_ptr<FrozenEpoch> epoch_ = std::make_shared<FrozenEpoch>(0);
  absl::Mutex mutex_;
  std::map<std::pair<std::string, std::string>, std::shared_ptr<Variable>> variables_
      ABSL_GUARDED_BY(mutex_);
};

// Returns the variable that a resource tensor refers to.
absl::StatusOr<Variable*> VariableOf(const Tensor& handle);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_EXECUTION_VARIABLE_H_

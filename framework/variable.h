#ifndef RUNNEL_FRAMEWORK_VARIABLE_H_
#define RUNNEL_FRAMEWORK_VARIABLE_H_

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
#include "framework/attr.h"
#include "framework/tensor.h"

namespace runnel {

class WeightStore;

// The version of all the variables of one session that plans have taken for constants.
using FrozenEpoch = std::atomic<uint64_t>;

// A resource or reference variable. Each read and update is atomic, and a value that has been
// read never changes: an update copies it unless it is exclusive.
class Variable final : public Object {
 public:
  Variable(std::string name, std::shared_ptr<FrozenEpoch> epoch)
      : name_(std::move(name)), epoch_(std::move(epoch)) {}

  ~Variable() override;

  const std::string& name() const { return name_; }
  bool is_initialized() const;
  // Unless `dtype` is kInvalid, the value must have that dtype.
  absl::StatusOr<Tensor> Read(DataType dtype = DataType::kInvalid) const;

  // Calls `update` under the lock, on the value or on an empty tensor if there is none yet.
  absl::Status Write(absl::FunctionRef<absl::Status(Tensor&)> update);
  // As Write, but on an existing value of `dtype`, whose elements `update` may overwrite.
  absl::Status Modify(DataType dtype, absl::FunctionRef<absl::Status(Tensor&)> update);

  // Returns the value, and promises to advance the epoch on the next write. Returns nothing for
  // a variable that is uninitialized, or is written so often that replanning would not pay.
  std::optional<Literal> Freeze(WeightStore* store);
  // Makes a large value a weight of the store, until the next write. The variable then keeps no
  // copy of its own, and a read unpacks the weight if it must.
  void MoveToStore(WeightStore& store);

  // Compiled code may leave the value in a GPU's memory, where its next call finds it. All the
  // methods above first bring it back with `download`, and so does a fork.
  using Download = std::function<absl::StatusOr<Tensor>(const Tensor&)>;
  // As Read, but a value that lies in `device_memory` stays there. It is empty if there is none.
  Tensor Peek(const Allocator* device_memory) const;
  // Must come before a value in a GPU's memory is stored. No variable's lock may be held.
  void AllowDeviceValues();
  // As Write, but `update` gets the value wherever it lies, and may store one that `download`
  // serves.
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
      ABSL_GUARDED_BY(mutex_);  // Before the value, since it keeps the memory of that alive.
  mutable Tensor value_ ABSL_GUARDED_BY(mutex_);
  std::optional<Literal> weight_
      ABSL_GUARDED_BY(mutex_);  // If this is set, it stands in place of the value.
  mutable std::optional<std::chrono::steady_clock::time_point> last_read_of_weight_
      ABSL_GUARDED_BY(mutex_);
  std::atomic<bool> allows_device_values_ = false;
  bool frozen_ ABSL_GUARDED_BY(mutex_) = false;
  int thaws_ ABSL_GUARDED_BY(mutex_) = 0;
};

// A session's variables, by name. Thread-safe.
class VariableTable {
 public:
  std::shared_ptr<Variable> FindOrCreate(const std::string& container, const std::string& name);
  std::vector<std::shared_ptr<Variable>> All();
  // New variables with the same values.
  std::unique_ptr<VariableTable> Copy();

  // A plan that froze variables after reading the epoch is good for as long as it stays the same.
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

// The variable that a resource tensor refers to.
absl::StatusOr<Variable*> VariableOf(const Tensor& handle);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_VARIABLE_H_

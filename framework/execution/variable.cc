#include "framework/execution/variable.h"

#include <pthread.h>

#include <mutex>
#include <set>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "framework/base/errors.h"
#include "framework/weights/weight_store.h"

namespace runnel {
namespace {

// DeviceVariables lists the variables whose values may lie on a GPU. The child of a fork cannot
// reach the GPU, so those values are copied to the host before each fork.
struct DeviceVariables {
  static DeviceVariables& Get() {
    static DeviceVariables* const instance = [] {
      const auto before = [] {
        Get().mutex.lock();
        for (const Variable* variable : Get().all) variable->Peek(nullptr);
      };
      const auto after = [] { Get().mutex.unlock(); };
      pthread_atfork(before, after, after);
      return new DeviceVariables;
    }();
    return *instance;
  }

  // The child of a fork unlocks this mutex, and absl::Mutex would then pass the turn to a waiting
  // thread that the child does not have.
  std::mutex mutex;
  std::set<const Variable*> all;
};

}  // namespace

Variable::~Variable() {
  if (!allows_device_values_) return;
  const std::lock_guard lock(DeviceVariables::Get().mutex);
  DeviceVariables::Get().all.erase(this);
}

void Variable::AllowDeviceValues() {
  if (allows_device_values_.exchange(true)) return;
  const std::lock_guard lock(DeviceVariables::Get().mutex);
  DeviceVariables::Get().all.insert(this);
}

absl::Status Variable::BringToHost() const {
  if (download_ == nullptr) return absl::OkStatus();
  ASSIGN_OR_RETURN(value_, download_(value_));
  download_ = nullptr;
  return absl::OkStatus();
}

absl::StatusOr<Tensor> Variable::HostValue() const {
  // An occasional read, such as for a checkpoint, should leave no plain copy of a packed weight
  // behind. Frequent reads keep a plain copy, so that a plan does not unpack the weight on every
  // call.
  constexpr std::chrono::seconds kFrequent{10};
  if (!weight_.has_value()) {
    RETURN_IF_ERROR(BringToHost());
    return value_;
  }
  const auto now = std::chrono::steady_clock::now();
  const auto last = std::exchange(last_read_of_weight_, now);
  if (!last.has_value() || now - *last > kFrequent) return weight_->Expand();
  ASSIGN_OR_RETURN(const Tensor elements, weight_->weight->Plain());
  return elements.View(weight_->shape);
}

absl::Status Variable::TakeBackWeight() {
  if (!weight_.has_value()) return absl::OkStatus();
  ASSIGN_OR_RETURN(value_, weight_->Expand());
  weight_.reset();
  return absl::OkStatus();
}

void Variable::MakeWeight(WeightStore* store) {
  if (!weight_.has_value() && Weight::Suits(value_))
    weight_ = Literal::Of(std::exchange(value_, {}));
  if (weight_.has_value() && store != nullptr) weight_->weight = store->Intern(weight_->weight);
}

void Variable::MoveToStore(WeightStore& store) {
  const absl::MutexLock lock(mutex_);
  MakeWeight(&store);
}

Tensor Variable::Peek(const Allocator* device_memory) const {
  const absl::MutexLock lock(mutex_);
  const bool may_stay = download_ != nullptr && &value_.buffer()->allocator() == device_memory;
  return may_stay ? value_ : HostValue().value_or(Tensor());
}

bool Variable::is_initialized() const {
  const absl::MutexLock lock(mutex_);
  return value_.has_value() || weight_.has_value();
}

absl::Status Variable::CheckReadable(DataType dtype) const {
  const Tensor& value = weight_.has_value() ? weight_->values : value_;
  if (!value.has_value()) {
    return FailedPrecondition(
        "variable '%s' is uninitialized; restore it or run its initializer first", name_);
  }
  if (dtype != DataType::kInvalid && value.dtype() != dtype) {
    return InvalidArgument("variable '%s' holds %v, not %v", name_, value.dtype(), dtype);
  }
  return absl::OkStatus();
}

absl::StatusOr<Tensor> Variable::Read(DataType dtype) const {
  const absl::MutexLock lock(mutex_);
  RETURN_IF_ERROR(CheckReadable(dtype));
  return HostValue();
}

void Variable::Thaw() {
  if (!std::exchange(frozen_, false)) return;
  ++thaws_;
  epoch_->fetch_add(1, std::memory_order_release);
}

absl::Status Variable::Write(absl::FunctionRef<absl::Status(Tensor&)> update) {
  const absl::MutexLock lock(mutex_);
  RETURN_IF_ERROR(BringToHost());
  RETURN_IF_ERROR(TakeBackWeight());
  Thaw();
  return update(value_);
}

absl::Status Variable::WriteAnywhere(const Download& download,
                                     absl::FunctionRef<absl::Status(Tensor&)> update) {
  const absl::MutexLock lock(mutex_);
  RETURN_IF_ERROR(TakeBackWeight());
  Thaw();
  RETURN_IF_ERROR(update(value_));
  download_ = value_.host_accessible() ? nullptr : download;
  return absl::OkStatus();
}

absl::Status Variable::Modify(DataType dtype, absl::FunctionRef<absl::Status(Tensor&)> update) {
  return Write([&](Tensor& value) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) -> absl::Status {
    RETURN_IF_ERROR(CheckReadable(dtype));
    if (!value.is_exclusive()) {
      ASSIGN_OR_RETURN(value, value.Copy());
    }
    return update(value);
  });
}

std::optional<Literal> Variable::Freeze(WeightStore* store) {
  // Reloading weights once or twice keeps them constant; a counter or a training step does not.
  constexpr int kMaxThaws = 3;
  const absl::MutexLock lock(mutex_);
  if (!CheckReadable(DataType::kInvalid).ok() || thaws_ >= kMaxThaws || !BringToHost().ok())
    return std::nullopt;
  frozen_ = true;
  MakeWeight(store);
  return weight_.has_value() ? *weight_ : Literal::Of(value_);
}

std::shared_ptr<Variable> VariableTable::FindOrCreate(const std::string& container,
                                                      const std::string& name) {
  const absl::MutexLock lock(mutex_);
  std::shared_ptr<Variable>& variable = variables_[{container, name}];
  if (variable == nullptr) variable = std::make_shared<Variable>(name, epoch_);
  return variable;
}

std::vector<std::shared_ptr<Variable>> VariableTable::All() {
  const absl::MutexLock lock(mutex_);
  std::vector<std::shared_ptr<Variable>> all;
  for (const auto& [key, variable] : variables_) all.push_back(variable);
  return all;
}

std::unique_ptr<VariableTable> VariableTable::Copy() {
  auto copy = std::make_unique<VariableTable>();
  const absl::MutexLock lock(mutex_);
  for (const auto& [key, variable] : variables_) {
    Variable& duplicate = *copy->FindOrCreate(key.first, key.second);
    const absl::MutexLock reading(variable->mutex_);
    const absl::MutexLock writing(duplicate.mutex_);
    duplicate.weight_ = variable->weight_;
    if (variable->BringToHost().ok()) duplicate.value_ = variable->value_;
  }
  return copy;
}

absl::StatusOr<Variable*> VariableOf(const Tensor& handle) {
  auto* variable =
      handle.size() == 0 ? nullptr : dynamic_cast<Variable*>(handle.scalar<ObjectRef>().get());
  if (variable == nullptr)
    return InvalidArgument("the resource handle does not refer to a variable");
  return variable;
}

}  // namespace runnel

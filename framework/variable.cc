#include "framework/variable.h"

#include "framework/errors.h"

namespace runnel {

bool Variable::is_initialized() const {
  const std::lock_guard lock(mutex_);
  return value_.has_value();
}

absl::Status Variable::CheckReadable(DataType dtype) const {
  if (!value_.has_value()) {
    return FailedPrecondition(
        "variable '%s' is uninitialized; restore it or run its initializer first", name_);
  }
  if (dtype != DataType::kInvalid && value_.dtype() != dtype) {
    return InvalidArgument("variable '%s' holds %v, not %v", name_, value_.dtype(), dtype);
  }
  return absl::OkStatus();
}

absl::StatusOr<Tensor> Variable::Read(DataType dtype) const {
  const std::lock_guard lock(mutex_);
  RETURN_IF_ERROR(CheckReadable(dtype));
  return value_;
}

absl::Status Variable::Write(absl::FunctionRef<absl::Status(Tensor&)> update) {
  const std::lock_guard lock(mutex_);
  if (std::exchange(frozen_, false)) {
    ++thaws_;
    epoch_->fetch_add(1, std::memory_order_release);
  }
  return update(value_);
}

absl::Status Variable::Modify(DataType dtype, absl::FunctionRef<absl::Status(Tensor&)> update) {
  return Write([&](Tensor& value) -> absl::Status {
    RETURN_IF_ERROR(CheckReadable(dtype));
    if (!value.is_exclusive()) {
      ASSIGN_OR_RETURN(value, value.Copy());
    }
    return update(value);
  });
}

std::optional<Tensor> Variable::Freeze() {
  // Reloading weights once or twice keeps them constant; a counter or a training step does not.
  constexpr int kMaxThaws = 3;
  const std::lock_guard lock(mutex_);
  if (!value_.has_value() || thaws_ >= kMaxThaws) return std::nullopt;
  frozen_ = true;
  return value_;
}

std::shared_ptr<Variable> VariableTable::FindOrCreate(const std::string& container,
                                                      const std::string& name) {
  const std::lock_guard lock(mutex_);
  std::shared_ptr<Variable>& variable = variables_[{container, name}];
  if (variable == nullptr) variable = std::make_shared<Variable>(name, epoch_);
  return variable;
}

absl::StatusOr<Variable*> VariableOf(const Tensor& handle) {
  auto* variable =
      handle.size() == 0 ? nullptr : dynamic_cast<Variable*>(handle.scalar<ObjectRef>().get());
  if (variable == nullptr)
    return InvalidArgument("the resource handle does not refer to a variable");
  return variable;
}

}  // namespace runnel

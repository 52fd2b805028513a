#include <algorithm>
#include <memory>
#include <utility>

#include "absl/strings/str_cat.h"
#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "framework/execution/resource_table.h"
#include "framework/execution/variable.h"
#include "framework/graph/graph.h"
#include "framework/ops/variable_ops.h"
#include "framework/tensor/variant.h"
#include "kernels/common/common_kernels.h"

namespace runnel {
namespace {

absl::Status Handle(KernelContext& c) {
  auto& handle = c.state<Tensor>();
  if (!handle.has_value()) {
    const std::shared_ptr<Variable> variable =
        c.run().variables->FindOrCreate(c.attr("container").text(), c.attr("shared_name").text());
    if (c.attr(kStartsEmptyAttr).boolean() && !variable->is_initialized()) {
      RETURN_IF_ERROR(variable->Write([&](Tensor& value) -> absl::Status {
        ASSIGN_OR_RETURN(value, value.has_value() ? value
                                                  : Tensor::Allocate(c.attr("dtype").type(),
                                                                     c.attr("shape").shape()));
        return absl::OkStatus();
      }));
    }
    handle = Tensor::OfObject(DataType::kResource, variable);
  }
  c.output(0) = handle;
  return absl::OkStatus();
}

absl::Status AnonymousHandle(KernelContext& c) {
  c.output(0) = Tensor::OfObject(
      DataType::kResource,
      std::make_shared<Variable>(std::string(kAnonymousName), std::make_shared<FrozenEpoch>()));
  return absl::OkStatus();
}

absl::Status Read(KernelContext& c) {
  ASSIGN_OR_RETURN(const Variable* variable, VariableOf(c.input(0)));
  ASSIGN_OR_RETURN(c.output(0), variable->Read(c.output_dtype(0)));
  return absl::OkStatus();
}

absl::Status IsInitialized(KernelContext& c) {
  const absl::StatusOr<Variable*> variable = VariableOf(c.input(0));
  *c.output(0).data<bool>() = variable.ok() && (*variable)->is_initialized();
  return absl::OkStatus();
}

absl::Status ShapeOf(KernelContext& c) {
  ASSIGN_OR_RETURN(const Variable* variable, VariableOf(c.input(0)));
  ASSIGN_OR_RETURN(const Tensor value, variable->Read());
  RETURN_IF_ERROR(c.AllocateOutput(0, {value.rank()}));
  VisitType<int32_t, int64_t>(c.output_dtype(0), [&]<typename T>() {
    std::ranges::copy(value.shape().dims(), c.output(0).data<T>());
  });
  return absl::OkStatus();
}

// Reads never copy, so there is nothing to turn off.
absl::Status DisableCopyOnRead(KernelContext& c) { return VariableOf(c.input(0)).status(); }

absl::Status Assign(KernelContext& c) {
  ASSIGN_OR_RETURN(Variable * variable, VariableOf(c.input(0)));
  ASSIGN_OR_RETURN(Tensor next, Retain(c.TakeInput(1)));
  if (c.num_outputs() > 0) c.output(0) = c.input(0);
  return variable->Write([&](Tensor& value) -> absl::Status {
    if (value.has_value() &&
        (value.dtype() != next.dtype() ||
         (value.shape() != next.shape() && c.attr("validate_shape").boolean()))) {
      return InvalidArgument("variable '%s' holds %s, and cannot be assigned %s", variable->name(),
                             value.Describe(), next.Describe());
    }
    c.buffers().Release(value);
    value = std::move(next);
    return absl::OkStatus();
  });
}

absl::Status Destroy(KernelContext& c) {
  const auto outcome = [&](bool existed, const std::string& name) {
    return existed || c.attr("ignore_lookup_error").boolean()
               ? absl::OkStatus()
               : NotFound("resource '%s' does not exist", name);
  };
  Object* object = c.input(0).size() == 0 ? nullptr : c.input(0).scalar<ObjectRef>().get();
  if (object == nullptr) return InvalidArgument("the resource handle refers to nothing");
  if (auto* slot = dynamic_cast<ResourceSlot*>(object))
    return outcome(slot->Destroy(), slot->name());
  auto* variable = dynamic_cast<Variable*>(object);
  // Any other resource has no name, and goes with its last handle.
  if (variable == nullptr || variable->name() == kAnonymousName) return absl::OkStatus();
  return variable->Write([&](Tensor& value) {
    return outcome(std::exchange(value, Tensor()).has_value(), variable->name());
  });
}

// It is in no table, and so lives as long as its handle.
absl::Status CreateTemporary(KernelContext& c) {
  const auto variable =
      std::make_shared<Variable>(c.attr("var_name").text(), std::make_shared<FrozenEpoch>());
  c.output(0) = Tensor::OfObject(DataType::kResource, variable);
  return variable->Write([&](Tensor& value) -> absl::Status {
    ASSIGN_OR_RETURN(value, Tensor::Allocate(c.attr("dtype").type(), c.attr("shape").shape()));
    Clear(value);
    return absl::OkStatus();
  });
}

absl::Status DestroyTemporary(KernelContext& c) {
  ASSIGN_OR_RETURN(Variable * variable, VariableOf(c.input(0)));
  const std::string& name = c.attr("var_name").text();
  if (variable->name() != name || !variable->is_initialized())
    return NotFound("temporary variable '%s' does not exist", name);
  ASSIGN_OR_RETURN(c.output(0), variable->Read(c.output_dtype(0)));
  return variable->Write([](Tensor& value) {
    value = Tensor();
    return absl::OkStatus();
  });
}

absl::Status CountUpTo(KernelContext& c) {
  ASSIGN_OR_RETURN(Variable * variable, VariableOf(c.input(0)));
  return variable->Modify(c.output_dtype(0), [&](Tensor& count) -> absl::Status {
    if (count.rank() != 0)
      return InvalidArgument("variable '%s' is %v, not a scalar", variable->name(), count.shape());
    const int64_t limit = c.attr("limit").integer();
    if (count.IntAt(0) >= limit)
      return absl::OutOfRangeError(absl::StrCat("the count has reached its limit of ", limit));
    VisitType<int32_t, int64_t>(
        count.dtype(), [&]<typename T>() { c.output(0) = Tensor::Scalar((*count.data<T>())++); });
    return absl::OkStatus();
  });
}

}  // namespace

void RegisterVariableKernels(KernelRegistry& kernels) {
  const auto add = [&](std::string_view op, KernelFunction function) {
    kernels.Add(op, function, Outputs::kSetByKernel);
  };
  add("VarHandleOp", Handle);
  add(kAnonymousHandleOp, AnonymousHandle);
  add("ReadVariableOp", Read);
  kernels.Add("VarIsInitializedOp", IsInitialized);
  add("VariableShape", ShapeOf);
  add("DisableCopyOnRead", DisableCopyOnRead);
  add("AssignVariableOp", Assign);
  add(HandleFormOf("Assign"), Assign);
  add("DestroyResourceOp", Destroy);
  add(HandleFormOf("TemporaryVariable"), CreateTemporary);
  add(HandleFormOf("DestroyTemporaryVariable"), DestroyTemporary);
  add(HandleFormOf("CountUpTo"), CountUpTo);
  add("ResourceCountUpTo", CountUpTo);
}

}  // namespace runnel

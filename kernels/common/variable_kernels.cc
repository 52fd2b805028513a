#include "kernels/common/variable_kernels.h"

#include <algorithm>
#include <memory>
#include <vector>

#include "common_runtime/formats/checkpoint.h"
#include "framework/errors.h"
#include "framework/file_access.h"
#include "framework/graph.h"
#include "framework/ops/variable_ops.h"
#include "framework/variable.h"
#include "framework/variant.h"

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
  ASSIGN_OR_RETURN(Variable * variable, VariableOf(c.input(0)));
  return variable->Write([&](Tensor& value) {
    const bool existed = std::exchange(value, Tensor()).has_value();
    return existed || c.attr("ignore_lookup_error").boolean()
               ? absl::OkStatus()
               : NotFound("variable '%s' does not exist", variable->name());
  });
}

absl::Status Restore(KernelContext& c) {
  if (c.input(0).size() != 1 || c.input(1).size() != c.num_outputs() ||
      c.input(2).size() != c.num_outputs()) {
    return InvalidArgument("it needs one prefix, and a name and slice for each of %d tensors",
                           c.num_outputs());
  }
  RETURN_IF_ERROR(c.run().files->CheckRead(c.input(0).scalar<std::string>() + ".index"));
  ASSIGN_OR_RETURN(const Checkpoint checkpoint, Checkpoint::Open(c.input(0).scalar<std::string>()));
  const auto restore = [&](int i) -> absl::Status {
    const std::string& name = c.input(1).data<std::string>()[i];
    ASSIGN_OR_RETURN(c.output(i), checkpoint.Read(name, c.input(2).data<std::string>()[i]));
    if (c.output(i).dtype() == c.output_dtype(i)) return absl::OkStatus();
    return InvalidArgument("the checkpoint has %v for '%s', but the graph wants %v",
                           c.output(i).dtype(), name, c.output_dtype(i));
  };
  std::vector<absl::Status> statuses(c.num_outputs());
  c.workers().Run(c.num_outputs(),
                  [&](int64_t i, int /*worker*/) { statuses[i] = restore(static_cast<int>(i)); });
  for (const absl::Status& status : statuses) RETURN_IF_ERROR(status);
  return absl::OkStatus();
}

}  // namespace

void RegisterVariableKernels(KernelRegistry& kernels) {
  const auto add = [&](std::string_view op, KernelFunction function) {
    kernels.Add(op, function, Outputs::kSetByKernel);
  };
  add("VarHandleOp", Handle);
  add("ReadVariableOp", Read);
  kernels.Add("VarIsInitializedOp", IsInitialized);
  add("VariableShape", ShapeOf);
  add("DisableCopyOnRead", DisableCopyOnRead);
  add("AssignVariableOp", Assign);
  add(kAssignRefOp, Assign);
  add("DestroyResourceOp", Destroy);
  add("RestoreV2", Restore);
}

}  // namespace runnel

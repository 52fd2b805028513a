#include <memory>

#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "framework/tensor/variant.h"
#include "kernels/common/common_kernels.h"

namespace runnel {
namespace {

template <bool kHasValue>
absl::Status Make(KernelContext& c) {
  auto optional = std::make_shared<Optional>();
  optional->has_value = kHasValue;
  for (int i = 0; i < c.num_inputs(); ++i) optional->tensors.push_back(c.TakeInput(i));
  c.output(0) = Tensor::OfObject(DataType::kVariant, optional);
  return absl::OkStatus();
}

absl::StatusOr<const Optional*> InputOptional(const KernelContext& c) {
  const auto* optional = c.input(0).rank() == 0
                             ? dynamic_cast<const Optional*>(c.input(0).scalar<ObjectRef>().get())
                             : nullptr;
  if (optional == nullptr) return InvalidArgument("the input is not a scalar optional");
  return optional;
}

absl::Status HasValue(KernelContext& c) {
  ASSIGN_OR_RETURN(const Optional* optional, InputOptional(c));
  *c.output(0).data<bool>() = optional->has_value;
  return absl::OkStatus();
}

absl::Status GetValue(KernelContext& c) {
  ASSIGN_OR_RETURN(const Optional* optional, InputOptional(c));
  if (!optional->has_value) return InvalidArgument("the optional has no value");
  const std::span<const Shape> shapes = c.attr("output_shapes").shapes();
  if (std::ssize(optional->tensors) != c.num_outputs() ||
      shapes.size() != optional->tensors.size()) {
    return InvalidArgument("the optional has %d components, but %d are expected",
                           optional->tensors.size(), c.num_outputs());
  }
  for (int i = 0; i < c.num_outputs(); ++i) {
    const Tensor& component = optional->tensors[i];
    if (component.dtype() != c.output_dtype(i) || !Compatible(component.shape(), shapes[i])) {
      return InvalidArgument("component %d is %s, but %v%v is expected", i, component.Describe(),
                             c.output_dtype(i), shapes[i]);
    }
    c.output(i) = component;
  }
  return absl::OkStatus();
}

}  // namespace

void RegisterOptionalKernels(KernelRegistry& kernels) {
  kernels.Add("OptionalNone", Make<false>, Outputs::kSetByKernel);
  kernels.Add("OptionalFromValue", Make<true>, Outputs::kSetByKernel);
  kernels.Add("OptionalHasValue", HasValue);
  kernels.Add("OptionalGetValue", GetValue, Outputs::kSetByKernel);
}

}  // namespace runnel

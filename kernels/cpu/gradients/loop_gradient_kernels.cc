#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "framework/ops/variable_ops.h"
#include "framework/tensor/variant.h"
#include "kernels/common/elements.h"
#include "kernels/common/list_access.h"
#include "kernels/common/tensor_array.h"
#include "kernels/cpu/gradients/family.h"
#include "kernels/cpu/variant_math_kernels.h"

namespace runnel {

namespace {

struct Stack final : Object {
  absl::Mutex mutex;  // Loops that run side by side may share a stack.
  DataType dtype = DataType::kInvalid;
  int64_t max_size = -1;  // No limit.
  bool closed ABSL_GUARDED_BY(mutex) = false;
  std::vector<Tensor> elements ABSL_GUARDED_BY(mutex);
};

absl::Status CreateStack(KernelContext& c) {
  auto stack = std::make_shared<Stack>();
  stack->dtype = c.attr("elem_type").type();
  ASSIGN_OR_RETURN(stack->max_size, c.num_inputs() > 0 ? ScalarInput(c, 0, "max_size") : -1);
  c.output(0) = Tensor::OfObject(DataType::kResource, stack);
  return absl::OkStatus();
}

template <absl::Status (*kOperation)(KernelContext&, Stack&)>
absl::Status OnStack(KernelContext& c) {
  auto* stack =
      c.input(0).size() == 0 ? nullptr : dynamic_cast<Stack*>(c.input(0).scalar<ObjectRef>().get());
  if (stack == nullptr) return InvalidArgument("the resource handle does not refer to a stack");
  const absl::MutexLock lock(stack->mutex);
  if (c.num_outputs() > 0 && stack->closed) return InvalidArgument("the stack is closed");
  if (c.num_outputs() > 0 && c.output_dtype(0) != stack->dtype)
    return InvalidArgument("the stack holds %v, not %v", stack->dtype, c.output_dtype(0));
  return kOperation(c, *stack);
}

absl::Status Push(KernelContext& c, Stack& stack) ABSL_EXCLUSIVE_LOCKS_REQUIRED(stack.mutex) {
  if (std::ssize(stack.elements) == stack.max_size)
    return InvalidArgument("the stack is full, at its max_size of %d", stack.max_size);
  c.output(0) = c.TakeInput(1);
  RETURN_IF_ERROR(ResizeElements(stack.elements, std::ssize(stack.elements) + 1));
  ASSIGN_OR_RETURN(stack.elements.back(), Retain(c.output(0)));
  return absl::OkStatus();
}

absl::Status Pop(KernelContext& c, Stack& stack) ABSL_EXCLUSIVE_LOCKS_REQUIRED(stack.mutex) {
  if (stack.elements.empty()) return InvalidArgument("the stack is empty");
  c.output(0) = std::move(stack.elements.back());
  stack.elements.pop_back();
  return absl::OkStatus();
}

absl::Status Close(KernelContext& /*c*/, Stack& stack) ABSL_EXCLUSIVE_LOCKS_REQUIRED(stack.mutex) {
  stack.closed = true;
  stack.elements.clear();
  return absl::OkStatus();
}

absl::Status ArrayGradient(KernelContext& c, TensorArray& array) {
  Shape leading;
  if (c.num_inputs() > 2) {
    ASSIGN_OR_RETURN(leading, ElementShapeInput(c, 2));
    RETURN_IF_ERROR(leading.CheckConcrete());
  }
  ASSIGN_OR_RETURN(const ObjectRef gradient,
                   array.Gradient(c.attr("source").text(), leading, AddTensors));
  c.output(0) = Tensor::OfObject(DataType::kResource, gradient);
  c.output(1) = c.TakeInput(1);
  return absl::OkStatus();
}

}  // namespace

void RegisterLoopGradientKernels(KernelRegistry& kernels) {
  const auto add = [&](std::string_view op, KernelFunction function) {
    kernels.Add(op, function, Outputs::kSetByKernel);
  };
  const auto add_both_versions = [&](const std::string& op, KernelFunction function) {
    add(HandleFormOf(op), function);
    add(op + "V2", function);
  };
  add_both_versions("Stack", CreateStack);
  add_both_versions("StackPush", OnStack<Push>);
  add_both_versions("StackPop", OnStack<Pop>);
  add_both_versions("StackClose", OnStack<Close>);
  add("TensorArrayGradV3", OnArray<ArrayGradient>);
  add("TensorArrayGradWithShape", OnArray<ArrayGradient>);
}

}  // namespace runnel

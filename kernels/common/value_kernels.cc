#include <algorithm>

#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "framework/ops/shape_pattern.h"
#include "framework/ops/value_ops.h"
#include "framework/weights/weight.h"
#include "kernels/common/common_kernels.h"

namespace runnel {
namespace {

absl::Status Nothing(KernelContext& /*c*/) { return absl::OkStatus(); }

// Only a constant that a Switch guards is a step; the plan holds the others.
absl::Status Const(KernelContext& c) {
  auto& value = c.state<Tensor>();
  if (!value.has_value()) {
    const Literal& literal = c.attr("value").literal();
    ASSIGN_OR_RETURN(value, literal.weight != nullptr ? literal.weight->Plain() : literal.Expand());
    value.Reshape(literal.shape);
  }
  c.output(0) = value;
  return absl::OkStatus();
}

// Stands for a value whose elements nothing reads. A loop may still push it onto a list that checks
// its shape, so it has the declared one, with 0 for each unknown size.
absl::Status FakeParam(KernelContext& c) {
  // One that a pass has made goes nowhere, so it needs no memory.
  if (c.attr(kUnreadAttr).boolean()) return c.AllocateOutput(0, {0});
  Shape shape;
  for (const int64_t size : c.attr("shape").shape().dims())
    shape.Append(std::max<int64_t>(size, 0));
  RETURN_IF_ERROR(c.AllocateOutput(0, shape));
  Clear(c.output(0));
  return absl::OkStatus();
}

absl::Status Forward(KernelContext& c) {
  for (int i = 0; i < c.num_outputs(); ++i) c.output(i) = c.TakeInput(i);
  return absl::OkStatus();
}

absl::Status Reshape(KernelContext& c) {
  c.output(0).ShareAs(c.input(0), c.output_shape(0));
  return absl::OkStatus();
}

void Store(std::span<const int64_t> values, Tensor& out) {
  VisitType<int32_t, int64_t>(out.dtype(),
                              [&]<typename T>() { std::ranges::copy(values, out.data<T>()); });
}

absl::Status Shapes(KernelContext& c) {
  for (int i = 0; i < c.num_outputs(); ++i) Store(c.input(i).shape().dims(), c.output(i));
  return absl::OkStatus();
}

absl::Status Size(KernelContext& c) {
  Store(Ints{c.input(0).size()}, c.output(0));
  return absl::OkStatus();
}

absl::Status Rank(KernelContext& c) {
  Store(Ints{c.input(0).rank()}, c.output(0));
  return absl::OkStatus();
}

absl::Status BroadcastArgs(KernelContext& c) {
  Store(c.plan<Shape>().dims(), c.output(0));
  return absl::OkStatus();
}

}  // namespace

void RegisterValueKernels(KernelRegistry& kernels) {
  kernels.Add("NoOp", Nothing);
  kernels.Add("Const", Const, Outputs::kSetByKernel);
  kernels.Add("FakeParam", FakeParam, Outputs::kSetByKernel);
  for (const char* op : {"Identity", "IdentityN", "StopGradient", "Snapshot", "PreventGradient",
                         "EnsureShape", "PlaceholderWithDefault"}) {
    kernels.Add(op, Forward, Outputs::kSetByKernel);
  }
  kernels.Add(kMatchShapesOp, Forward, Outputs::kSetByKernel);
  for (const char* op : {"Reshape", "ExpandDims", "Squeeze"})
    kernels.Add(op, Reshape, Outputs::kSetByKernel);
  kernels.Add("Shape", Shapes);
  kernels.Add("ShapeN", Shapes);
  kernels.Add("Size", Size);
  kernels.Add("Rank", Rank);
  kernels.Add("BroadcastArgs", BroadcastArgs);
}

}  // namespace runnel

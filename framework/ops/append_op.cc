#include "framework/ops/append_op.h"

#include <algorithm>

#include "framework/base/errors.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/block_copy.h"

namespace runnel {
namespace {

absl::Status AppendShape(ShapeContext& c) {
  const Shape &buffer = c.input(0), &tail = c.input(2);
  ASSIGN_OR_RETURN(const int axis, NormalizeAxis(c.attr("axis").integer(), buffer.rank()));
  c.set_output(0, buffer.WithDim(axis, kUnknownDim));
  c.set_output(1, {buffer.rank()});
  if (!c.is_concrete()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const Ints sizes, c.IntVector(1, "sizes"));
  if (std::ssize(sizes) != buffer.rank() || sizes[axis] < 0 || sizes[axis] > buffer.dim(axis) ||
      !std::ranges::equal(buffer.WithDim(axis, sizes[axis]).dims(), sizes))
    return InvalidArgument("sizes %s are not those of a start of %v", FormatInts(sizes), buffer);
  const Shape head(sizes);
  if (tail.rank() != head.rank() || tail.WithoutDim(axis) != head.WithoutDim(axis))
    return InvalidArgument("%v and %v may differ only in axis %d", head, tail, axis);
  if (tail.dim(axis) > INT32_MAX - head.dim(axis))
    return InvalidArgument("%v and %v are too long to join", head, tail);
  const int64_t length = head.dim(axis) + tail.dim(axis);
  const Shape grown = length <= buffer.dim(axis)
                          ? buffer
                          : buffer.WithDim(axis, std::max(length, 2 * buffer.dim(axis)));
  RETURN_IF_ERROR(grown.CheckConcrete());
  c.set_output(0, grown);
  auto& plan = c.NewPlan<CopyPlan>();
  plan.clears_output = grown != buffer;
  StridedView to = StridedView::Dense(grown);
  if (grown != buffer) plan.Add(head, StridedView::Dense(buffer), to);
  to.offset = head.dim(axis) * to.strides[axis];
  plan.Add(tail, StridedView::Dense(tail), to, 2);
  return absl::OkStatus();
}

}  // namespace

void DefineAppendOp(OpRegistry& ops) {
  ops.Define(kAppendOp, "(buffer: T, sizes: int32, tail: T) -> (grown: T, new_sizes: int32)")
      .Attrs({"T: plain", "axis: int"})
      .Shapes(AppendShape, {1})
      .WithUnknownValues()
      .UpdatesFirstInput();
}

}  // namespace runnel

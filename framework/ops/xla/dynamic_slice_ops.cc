// XlaDynamicSlice reads a window of a tensor, and XlaDynamicUpdateSlice writes one. Unlike Slice,
// both move a window that starts out of bounds to the nearest place where it fits.

#include <algorithm>

#include "framework/base/errors.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/block_copy.h"
#include "framework/ops/xla/family.h"

namespace runnel {
namespace {

// Returns where a window of shape `window` lies in input 0, if it is to start at input
// `starts_input`.
absl::StatusOr<StridedView> LocateWindow(const ShapeContext& c, const Shape& window,
                                         int starts_input) {
  const Shape& input = c.input(0);
  ASSIGN_OR_RETURN(const Ints starts, c.IntVector(starts_input, "the start indices"));
  if (std::ssize(starts) != input.rank() || window.rank() != input.rank()) {
    return InvalidArgument("the window %v and its %d start indices must have the rank of %v",
                           window, starts.size(), input);
  }
  StridedView view = StridedView::Dense(input);
  for (int axis = 0; axis < input.rank(); ++axis) {
    if (input.dim(axis) == kUnknownDim || window.dim(axis) == kUnknownDim) continue;
    const int64_t slack = input.dim(axis) - window.dim(axis);
    if (slack < 0) return InvalidArgument("the window %v does not fit in %v", window, input);
    if (c.is_concrete())
      view.offset += std::clamp<int64_t>(starts[axis], 0, slack) * view.strides[axis];
  }
  return view;
}

absl::Status DynamicSliceShape(ShapeContext& c) {
  ASSIGN_OR_RETURN(const Ints sizes, c.IntVector(2, "size_indices"));
  Shape window;
  for (const int64_t size : sizes) {
    if (c.IsKnown(size) && size < 0)
      return InvalidArgument("size_indices %s must not be negative", FormatInts(sizes));
    window.Append(c.IsKnown(size) ? size : kUnknownDim);
  }
  ASSIGN_OR_RETURN(const StridedView view, LocateWindow(c, window, 1));
  c.set_output(0, window);
  if (c.is_concrete()) c.NewPlan<CopyPlan>().Add(window, view, StridedView::Dense(window));
  return absl::OkStatus();
}

absl::Status DynamicUpdateSliceShape(ShapeContext& c) {
  const Shape& window = c.input(1);
  ASSIGN_OR_RETURN(const StridedView view, LocateWindow(c, window, 2));
  c.set_output(0, c.input(0));
  if (c.is_concrete()) c.NewPlan<CopyPlan>().Add(window, StridedView::Dense(window), view, 1);
  return absl::OkStatus();
}

}  // namespace

void DefineDynamicSliceOps(OpRegistry& ops) {
  ops.Define("XlaDynamicSlice",
             "(input: T, start_indices: Tindices, size_indices: Tindices) -> (output: T)")
      .Attrs({"Tindices: index"})
      .Shapes(DynamicSliceShape, {1, 2})
      .WithUnknownValues();
  ops.Define("XlaDynamicUpdateSlice", "(input: T, update: T, indices: Tindices) -> (output: T)")
      .Attrs({"Tindices: index"})
      .Shapes(DynamicUpdateSliceShape, {2})
      .WithUnknownValues()
      .UpdatesFirstInput();
}

}  // namespace runnel

#include "framework/ops/slice_ops.h"

#include <algorithm>
#include <cstdlib>
#include <functional>

#include "framework/base/errors.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/block_copy.h"
#include "framework/ops/broadcast_plan.h"
#include "framework/ops/strided_slice.h"
#include "framework/ops/variable_ops.h"

namespace runnel {
namespace {

// The elements that a slice selects.
struct Selection {
  void AddAxis(int64_t size, int64_t stride) {
    shape.Append(size);
    view.strides.push_back(stride);
  }

  Shape shape;
  StridedView view;
};

absl::Status SetSliceOutput(ShapeContext& c, const Selection& selection) {
  c.set_output(0, selection.shape);
  if (c.is_concrete())
    c.NewPlan<CopyPlan>().Add(selection.shape, selection.view, StridedView::Dense(selection.shape));
  return absl::OkStatus();
}

absl::Status SliceShape(ShapeContext& c) {
  const Shape& input = c.input(0);
  ASSIGN_OR_RETURN(const Ints begin, c.IntVector(1, "begin"));
  ASSIGN_OR_RETURN(const Ints sizes, c.IntVector(2, "size"));
  const auto outside = [&] {
    return InvalidArgument("begin %s and size %s do not fit in %v", FormatInts(begin),
                           FormatInts(sizes), input);
  };
  if (std::ssize(begin) != input.rank() || std::ssize(sizes) != input.rank()) return outside();
  const Ints strides = input.Strides();
  Selection selection;
  for (int axis = 0; axis < input.rank(); ++axis) {
    int64_t size = sizes[axis];
    if (input.dim(axis) != kUnknownDim && c.IsKnown(begin[axis]) && c.IsKnown(size)) {
      if (begin[axis] < 0 || begin[axis] > input.dim(axis)) return outside();
      if (size == -1) size = input.dim(axis) - begin[axis];
      if (size < 0 || size > input.dim(axis) - begin[axis]) return outside();
    }
    selection.view.offset += begin[axis] * strides[axis];
    selection.AddAxis(std::max(size, kUnknownDim), strides[axis]);
  }
  return SetSliceOutput(c, selection);
}

// One `begin:end:step` of Python's slice notation.
struct SliceRange {
  std::optional<int64_t> begin, end;
  int64_t step;
};

void SelectRange(const ShapeContext& c, const SliceRange& range, int64_t size, int64_t stride,
                 Selection& selection) {
  if (size == kUnknownDim || !c.IsKnown(range.step) || !c.IsKnown(range.begin.value_or(0)) ||
      !c.IsKnown(range.end.value_or(0))) {
    return selection.AddAxis(kUnknownDim, 0);
  }
  const auto [first, distance] =
      ClampRange(range.begin, range.end, range.step > 0, size, std::less_equal<int64_t>());
  const int64_t step = std::clamp(range.step, -size - 1, size + 1);
  const int64_t count = std::max<int64_t>(CeilDiv(distance, std::abs(step)), 0);
  selection.view.offset += first * stride;
  selection.AddAxis(count, step * stride);
}

// Inputs 1 to 3 are begin, end and strides.
absl::StatusOr<Selection> SelectStrided(const ShapeContext& c, const Shape& input) {
  const Tensor &begin = c.value(1), &end = c.value(2), &steps = c.value(3);
  const int64_t entries = steps.size();
  if (steps.rank() != 1 || begin.shape() != steps.shape() || end.shape() != steps.shape() ||
      entries >= 32) {
    return InvalidArgument(
        "begin, end and strides must be vectors of one length below 32, not %v, %v and %v",
        begin.shape(), end.shape(), steps.shape());
  }
  using enum StridedSliceMasks::Entry;
  const StridedSliceMasks masks(c, static_cast<int>(entries));
  if (masks.num_ellipses() > 1) return InvalidArgument("a slice may have only one ellipsis");
  const int indexed = masks.num_indexed_axes();
  if (indexed > input.rank())
    return InvalidArgument("the slice has %d indices, too many for %v", indexed, input);

  const Ints strides = input.Strides();
  Selection selection;
  int axis = 0;
  const auto take_whole = [&](int count) {
    for (const int stop = axis + count; axis < stop; ++axis)
      selection.AddAxis(input.dim(axis), strides[axis]);
  };
  for (int i = 0; i < entries; ++i) {
    if (masks.entry(i) == kEllipsis) {
      take_whole(input.rank() - indexed);
      continue;
    }
    if (masks.entry(i) == kNewAxis) {
      selection.AddAxis(1, 0);
      continue;
    }
    const int64_t size = input.dim(axis), index = begin.IntAt(i), step = steps.IntAt(i);
    if (step == 0) return InvalidArgument("strides[%d] must not be zero", i);
    if (masks.entry(i) == kRange) {
      const SliceRange range = {masks.has_begin(i) ? std::optional(index) : std::nullopt,
                                masks.has_end(i) ? std::optional(end.IntAt(i)) : std::nullopt,
                                step};
      SelectRange(c, range, size, strides[axis], selection);
    } else if (size != kUnknownDim && c.IsKnown(index) && c.IsKnown(step)) {
      if (step < 0) return InvalidArgument("strides[%d] must be positive for a single index", i);
      if (index < -size || index >= size)
        return InvalidArgument("index %d is out of bounds for axis %d of %v", index, axis, input);
      selection.view.offset += (index < 0 ? index + size : index) * strides[axis];
    }
    ++axis;
  }
  take_whole(input.rank() - axis);
  return selection;
}

absl::Status StridedSliceShape(ShapeContext& c) {
  ASSIGN_OR_RETURN(const Selection selection, SelectStrided(c, c.input(0)));
  return SetSliceOutput(c, selection);
}

absl::Status StridedSliceGradShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireRank(0, 1, "shape"));
  ASSIGN_OR_RETURN(const Shape shape, c.ShapeValue(0, "shape"));
  if (c.is_concrete()) RETURN_IF_ERROR(shape.CheckConcrete());
  ASSIGN_OR_RETURN(const Selection selection, SelectStrided(c, shape));
  if (!Compatible(selection.shape, c.input(4)))
    return InvalidArgument("dy is %v, but the slice is %v", c.input(4), selection.shape);
  c.set_output(0, shape);
  if (!c.is_concrete()) return absl::OkStatus();
  auto& plan = c.NewPlan<CopyPlan>();
  plan.clears_output = true;
  plan.Add(selection.shape, StridedView::Dense(selection.shape), selection.view, 4);
  return absl::OkStatus();
}

OpDef& WithMasks(OpDef& op) {
  return op.Attrs({"Index: integer", "begin_mask: int = 0", "end_mask: int = 0",
                   "ellipsis_mask: int = 0", "new_axis_mask: int = 0",
                   "shrink_axis_mask: int = 0"});
}

}  // namespace

absl::Status StridedSliceUpdateShape(ShapeContext& c) {
  ASSIGN_OR_RETURN(const Selection selection, SelectStrided(c, c.input(0)));
  c.set_output(0, c.input(0));
  if (!c.is_concrete()) return absl::OkStatus();
  auto& plan = c.NewPlan<CopyPlan>();
  if (selection.shape.num_elements() == 0) return absl::OkStatus();
  Shape value = c.input(4);
  while (value.rank() > selection.shape.rank() && value.dim(0) == 1) value = value.From(1);
  if (Broadcast(value, selection.shape) != selection.shape) {
    return InvalidArgument("value %v does not broadcast to the slice, %v", c.input(4),
                           selection.shape);
  }
  plan.Add(selection.shape, {0, BroadcastStrides(value, selection.shape.rank())}, selection.view,
           4);
  return absl::OkStatus();
}

void DefineSliceOps(OpRegistry& ops) {
  ops.Define("Slice", "(input: T, begin: Index, size: Index) -> (output: T)")
      .Attrs({"Index: index"})
      .Shapes(SliceShape, {1, 2})
      .WithUnknownValues();
  WithMasks(ops.Define("StridedSlice",
                       "(input: T, begin: Index, end: Index, strides: Index) -> (output: T)"))
      .Shapes(StridedSliceShape, {1, 2, 3})
      .WithUnknownValues();
  WithMasks(
      ops.Define("StridedSliceGrad",
                 "(shape: Index, begin: Index, end: Index, strides: Index, dy: T) -> (output: T)"))
      .Shapes(StridedSliceGradShape, {0, 1, 2, 3})
      .WithUnknownValues();
  WithMasks(
      ops.Define("TensorStridedSliceUpdate",
                 "(input: T, begin: Index, end: Index, strides: Index, value: T) -> (output: T)"))
      .Shapes(StridedSliceUpdateShape, {1, 2, 3})
      .WithUnknownValues()
      .UpdatesFirstInput();
  WithMasks(ops.Define("ResourceStridedSliceAssign",
                       "(ref: resource, begin: Index, end: Index, strides: Index, value: T) -> ()"))
      .Stateful(Effect::kWrites);
  DefineHandleForm(ops, WithMasks(ops.Define("StridedSliceAssign",
                                             "(ref: ref T, begin: Index, end: Index, strides: "
                                             "Index, value: T) -> (output_ref: ref T)")));
}

}  // namespace runnel

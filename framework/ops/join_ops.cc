#include <algorithm>

#include "framework/base/errors.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/block_copy.h"
#include "framework/ops/core_ops.h"

namespace runnel {
namespace {

// Plans the copies between `whole` and its parts, whose sizes along `axis` are `lengths`.
absl::Status PlanParts(ShapeContext& c, const Shape& whole, int axis, const Ints& lengths,
                       bool joins, int first_input) {
  if (!c.is_concrete()) return absl::OkStatus();
  RETURN_IF_ERROR(whole.CheckConcrete());
  auto& plan = c.NewPlan<CopyPlan>();
  const int64_t rows = whole.Elements(0, axis), inner = whole.ElementsFrom(axis + 1);
  StridedView in_whole = {0, {whole.dim(axis) * inner, 1}};
  for (int part = 0; part < std::ssize(lengths); ++part) {
    const Shape block = {rows, lengths[part] * inner};
    if (joins) {
      plan.Add(block, StridedView::Dense(block), in_whole, first_input + part, 0);
    } else {
      plan.Add(block, in_whole, StridedView::Dense(block), first_input, part);
    }
    in_whole.offset += block.dim(1);
  }
  return absl::OkStatus();
}

template <bool kAxisFirst>
absl::Status ConcatShape(ShapeContext& c) {
  const int first = kAxisFirst ? 1 : 0, count = c.num_inputs() - 1,
            axis_input = kAxisFirst ? 0 : count;
  if (count < 1) return InvalidArgument("there is nothing to concatenate");
  ASSIGN_OR_RETURN(const int64_t given, c.IntScalar(axis_input, "the axis"));
  Shape shape = c.input(first);
  ASSIGN_OR_RETURN(const int axis, NormalizeAxis(given, shape.rank()));
  Ints lengths;
  int64_t total = 0;
  for (int i = first; i < first + count; ++i) {
    const std::optional<Shape> unified = Unify(shape.WithDim(axis, kUnknownDim), c.input(i));
    if (!unified.has_value()) {
      return InvalidArgument("cannot concatenate %v and %v along axis %d", c.input(first),
                             c.input(i), axis);
    }
    shape = *unified;
    lengths.push_back(shape.dim(axis));
    total = AddDims(total, lengths.back());
  }
  shape.set_dim(axis, total);
  c.set_output(0, shape);
  return PlanParts(c, shape, axis, lengths, true, first);
}

absl::Status PackShape(ShapeContext& c) {
  if (c.num_inputs() < 1) return InvalidArgument("there is nothing to stack");
  Shape element = c.input(0);
  for (int i = 1; i < c.num_inputs(); ++i) {
    const std::optional<Shape> unified = Unify(element, c.input(i));
    if (!unified.has_value())
      return InvalidArgument("cannot stack %v and %v", c.input(0), c.input(i));
    element = *unified;
  }
  if (!element.has_rank()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const int axis, NormalizeAxis(c.attr("axis").integer(), element.rank() + 1));
  c.set_output(0, element.WithInsertedDim(axis, c.num_inputs()));
  return PlanParts(c, c.output(0), axis, Ints(c.num_inputs(), 1), true, 0);
}

absl::Status UnpackShape(ShapeContext& c) {
  const Shape& whole = c.input(0);
  ASSIGN_OR_RETURN(const int axis, NormalizeAxis(c.attr("axis").integer(), whole.rank()));
  if (!Compatible(whole.dim(axis), c.num_outputs())) {
    return InvalidArgument("axis %d of %v does not have num = %d entries", axis, whole,
                           c.num_outputs());
  }
  for (int i = 0; i < c.num_outputs(); ++i) c.set_output(i, whole.WithoutDim(axis));
  return PlanParts(c, whole, axis, Ints(c.num_outputs(), 1), false, 0);
}

absl::Status SplitInto(ShapeContext& c, int input, int axis, const Ints& lengths) {
  for (int i = 0; i < c.num_outputs(); ++i)
    c.set_output(i, c.input(input).WithDim(axis, lengths[i]));
  return PlanParts(c, c.input(input), axis, lengths, false, input);
}

absl::Status SplitShape(ShapeContext& c) {
  ASSIGN_OR_RETURN(const int64_t given, c.IntScalar(0, "split_dim"));
  ASSIGN_OR_RETURN(const int axis, NormalizeAxis(given, c.input(1).rank()));
  const int64_t size = c.input(1).dim(axis), parts = c.num_outputs();
  if (parts == 0 || (size != kUnknownDim && size % parts != 0)) {
    return InvalidArgument("axis %d of %v does not split evenly into %d", axis, c.input(1), parts);
  }
  return SplitInto(c, 1, axis, Ints(parts, size == kUnknownDim ? size : size / parts));
}

absl::Status SplitVShape(ShapeContext& c) {
  if (c.value(2).size() != 1)
    return InvalidArgument("split_dim must be one value, but has shape %v", c.input(2));
  ASSIGN_OR_RETURN(const int axis, NormalizeAxis(c.value(2).IntAt(0), c.input(0).rank()));
  ASSIGN_OR_RETURN(Ints lengths, c.IntVector(1, "size_splits"));
  const int64_t size = c.input(0).dim(axis);
  const auto mismatch = [&] {
    return InvalidArgument("size_splits %s does not split axis %d of %v into %d",
                           FormatInts(lengths), axis, c.input(0), c.num_outputs());
  };
  if (lengths.empty() || std::ssize(lengths) != c.num_outputs()) return mismatch();
  int64_t total = 0, *rest = nullptr;
  for (int64_t& length : lengths) {
    if (length < -1 || (length == -1 && rest != nullptr)) return mismatch();
    if (length == -1) rest = &length;
    total = AddDims(total, std::max<int64_t>(length, 0));
  }
  if (size != kUnknownDim) {
    if (rest == nullptr ? total != size : total > size) return mismatch();
    if (rest != nullptr) *rest = size - total;
  }
  return SplitInto(c, 0, axis, lengths);
}

}  // namespace

void DefineJoinOps(OpRegistry& ops) {
  ops.Define("Concat", "(concat_dim: int32, values: N * T) -> (output: T)")
      .Shapes(ConcatShape<true>, {0});
  ops.Define("ConcatV2", "(values: N * T, axis: Tidx) -> (output: T)")
      .Attrs({"Tidx: index = int32"})
      .Shapes(ConcatShape<false>, {-1});
  ops.Define("Pack", "(values: N * T) -> (output: T)")
      .Attrs({"axis: int = 0"})
      .Shapes(PackShape)
      .WithUnknownRanks();
  ops.Define("Unpack", "(value: T) -> (output: num * T)")
      .Attrs({"axis: int = 0"})
      .Shapes(UnpackShape);
  ops.Define("Split", "(split_dim: int32, value: T) -> (output: num_split * T)")
      .Shapes(SplitShape, {0});
  ops.Define("SplitV", "(value: T, size_splits: Tlen, split_dim: int32) -> (output: num_split * T)")
      .Attrs({"Tlen: integer = int64"})
      .Shapes(SplitVShape, {1, 2});
}

}  // namespace runnel

#include <algorithm>
#include <vector>

#include "framework/base/errors.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/block_copy.h"
#include "framework/ops/core_ops.h"

namespace runnel {
namespace {

// A plan holds a copy for each block, so their number is bounded.
constexpr int64_t kMaxBlocks = 1 << 16;

struct Margin {
  int64_t before, after;
};

absl::StatusOr<std::vector<Margin>> ReadMargins(const ShapeContext& c, int input, int64_t axes,
                                                std::string_view role) {
  if (c.input(input) != Shape{axes, 2})
    return InvalidArgument("%s must have shape [%d,2], not %v", role, axes, c.input(input));
  const Ints values = c.value(input).ToInts();
  std::vector<Margin> margins;
  for (size_t i = 0; i < values.size(); ++i) {
    if (c.IsKnown(values[i]) && values[i] < 0)
      return InvalidArgument("%s %s must not be negative", role, FormatInts(values));
    if (i % 2 == 1) margins.push_back({values[i - 1], values[i]});
  }
  return margins;
}

int64_t Padded(int64_t size, Margin margin) {
  return AddDims(size, AddDims(margin.before, margin.after));
}

absl::StatusOr<std::vector<Margin>> SetPaddedOutput(ShapeContext& c) {
  Shape output = c.input(0);
  ASSIGN_OR_RETURN(std::vector<Margin> margins, ReadMargins(c, 1, output.rank(), "paddings"));
  for (int axis = 0; axis < output.rank(); ++axis)
    output.set_dim(axis, Padded(output.dim(axis), margins[axis]));
  if (c.is_concrete()) RETURN_IF_ERROR(output.CheckConcrete());
  c.set_output(0, output);
  return margins;
}

absl::Status PadShape(ShapeContext& c) {
  const bool has_value = c.num_inputs() == 3;
  if (has_value) RETURN_IF_ERROR(c.RequireRank(2, 0, "constant_values"));
  ASSIGN_OR_RETURN(const std::vector<Margin> margins, SetPaddedOutput(c));
  if (!c.is_concrete()) return absl::OkStatus();
  auto& plan = c.NewPlan<CopyPlan>();
  const Shape& input = c.input(0);
  const StridedView constant = {0, Ints(input.rank(), 0)};
  const int filler = has_value ? 2 : BlockCopy::kZeros;
  // Peels the two borders off one axis after another, until the interior is left.
  Shape block = c.output(0);
  StridedView to = StridedView::Dense(block);
  for (int axis = 0; axis < input.rank(); ++axis) {
    plan.Add(block.WithDim(axis, margins[axis].before), constant, to, filler);
    to.offset += margins[axis].before * to.strides[axis];
    plan.Add(block.WithDim(axis, margins[axis].after), constant,
             {to.offset + input.dim(axis) * to.strides[axis], to.strides}, filler);
    block.set_dim(axis, input.dim(axis));
  }
  plan.Add(input, StridedView::Dense(input), to);
  return absl::OkStatus();
}

struct Block {
  Shape shape;
  StridedView from, to;
};

absl::Status MirrorPadShape(ShapeContext& c) {
  ASSIGN_OR_RETURN(const std::vector<Margin> margins, SetPaddedOutput(c));
  if (!c.is_concrete()) return absl::OkStatus();
  const Shape& input = c.input(0);
  const int64_t skip = c.attr("mode").text() == "REFLECT" ? 1 : 0;
  std::vector<Block> blocks = {{input, StridedView::Dense(input), StridedView::Dense(c.output(0))}};
  for (int axis = 0; axis < input.rank(); ++axis) {
    const auto [before, after] = margins[axis];
    const int64_t size = input.dim(axis);
    if (std::max(before, after) > size - skip) {
      return InvalidArgument("paddings %d and %d are too wide to mirror axis %d of %v", before,
                             after, axis, input);
    }
    for (size_t i = 0, count = blocks.size(); i < count; ++i) {
      const auto mirror = [&](int64_t width, int64_t source, int64_t target) {
        if (width == 0) return;
        Block block = blocks[i];
        block.shape.set_dim(axis, width);
        block.from.offset += source * block.from.strides[axis];
        block.from.strides[axis] *= -1;
        block.to.offset += target * block.to.strides[axis];
        blocks.push_back(block);
      };
      mirror(before, before - 1 + skip, 0);
      mirror(after, size - 1 - skip, before + size);
      blocks[i].to.offset += before * blocks[i].to.strides[axis];
    }
    if (std::ssize(blocks) > kMaxBlocks)
      return Unimplemented("at most 10 axes can be mirrored at once");
  }
  auto& plan = c.NewPlan<CopyPlan>();
  for (const Block& block : blocks) plan.Add(block.shape, block.from, block.to);
  return absl::OkStatus();
}

// One copy for each position within a block, between the tensor laid out in space and in batches.
void PlanSpaceBatch(const Shape& space, const Shape& batches, const Shape& block,
                    const std::vector<Margin>& margins, bool to_batch, CopyPlan& plan) {
  for (int64_t position = 0; position < block.num_elements(); ++position) {
    Shape shape = space;
    StridedView in_space = StridedView::Dense(space), in_batch = StridedView::Dense(batches);
    in_batch.offset = position * space.dim(0) * in_batch.strides[0];
    int64_t rest = position;
    for (int axis = block.rank(); axis >= 1; --axis) {
      const int64_t step = block.dim(axis - 1), shift = rest % step - margins[axis - 1].before;
      rest /= step;
      const int64_t first = std::max<int64_t>(CeilDiv(-shift, step), 0);
      const int64_t last = std::min(CeilDiv(space.dim(axis) - shift, step), batches.dim(axis));
      shape.set_dim(axis, std::max<int64_t>(last - first, 0));
      in_batch.offset += first * in_batch.strides[axis];
      in_space.offset += (first * step + shift) * in_space.strides[axis];
      in_space.strides[axis] *= step;
    }
    plan.Add(shape, to_batch ? in_space : in_batch, to_batch ? in_batch : in_space);
  }
}

template <bool kToBatch>
absl::Status SpaceBatchShape(ShapeContext& c) {
  const Shape& input = c.input(0);
  RETURN_IF_ERROR(c.RequireRank(1, 1, "block_shape"));
  ASSIGN_OR_RETURN(const Shape block, c.ShapeValue(1, "block_shape"));
  RETURN_IF_ERROR(c.RequireMinRank(0, block.rank() + 1, "input"));
  ASSIGN_OR_RETURN(const std::vector<Margin> margins,
                   ReadMargins(c, 2, block.rank(), kToBatch ? "paddings" : "crops"));
  const int64_t positions = block.num_elements();
  if (positions == 0 || positions > kMaxBlocks)
    return InvalidArgument("block_shape %v must have 1 to %d positions", block, kMaxBlocks);
  bool fits = true;
  const auto divide = [&](int64_t size, int64_t by) {
    if (size < 0 || by < 0) return kUnknownDim;
    fits = fits && size % by == 0;
    return size / by;
  };
  Shape output = input.WithDim(
      0, kToBatch ? MultiplyDims(input.dim(0), positions) : divide(input.dim(0), positions));
  for (int axis = 1; axis <= block.rank(); ++axis) {
    const int64_t step = block.dim(axis - 1), margin = Padded(0, margins[axis - 1]);
    const int64_t full =
        kToBatch ? AddDims(input.dim(axis), margin) : MultiplyDims(input.dim(axis), step);
    const bool known = full != kUnknownDim && margin != kUnknownDim;
    fits = fits && (!known || full >= margin);
    output.set_dim(axis, !known ? kUnknownDim : kToBatch ? divide(full, step) : full - margin);
  }
  if (!fits)
    return InvalidArgument("input %v does not fit block_shape %v with margins %s", input, block,
                           FormatInts(c.value(2).ToInts()));
  c.set_output(0, output);
  if (!c.is_concrete()) return absl::OkStatus();
  RETURN_IF_ERROR(output.CheckConcrete());
  auto& plan = c.NewPlan<CopyPlan>();
  plan.clears_output = output.num_elements() > input.num_elements();
  PlanSpaceBatch(kToBatch ? input : output, kToBatch ? output : input, block, margins, kToBatch,
                 plan);
  return absl::OkStatus();
}

}  // namespace

void DefinePadOps(OpRegistry& ops) {
  ops.Define("Pad", "(input: T, paddings: Tpaddings) -> (output: T)")
      .Attrs({"Tpaddings: index = int32"})
      .Shapes(PadShape, {1})
      .WithUnknownValues();
  ops.Define("PadV2", "(input: T, paddings: Tpaddings, constant_values: T) -> (output: T)")
      .Attrs({"Tpaddings: index = int32"})
      .Shapes(PadShape, {1})
      .WithUnknownValues();
  ops.Define("MirrorPad", "(input: T, paddings: Tpaddings) -> (output: T)")
      .Attrs({"Tpaddings: index = int32", "mode: {REFLECT, SYMMETRIC}"})
      .Shapes(MirrorPadShape, {1})
      .WithUnknownValues();
  ops.Define("SpaceToBatchND",
             "(input: T, block_shape: Tblock_shape, paddings: Tpaddings) -> (output: T)")
      .Attrs({"Tblock_shape: index = int32", "Tpaddings: index = int32"})
      .Shapes(SpaceBatchShape<true>, {1, 2})
      .WithUnknownValues();
  ops.Define("BatchToSpaceND",
             "(input: T, block_shape: Tblock_shape, crops: Tcrops) -> (output: T)")
      .Attrs({"Tblock_shape: index = int32", "Tcrops: index = int32"})
      .Shapes(SpaceBatchShape<false>, {1, 2})
      .WithUnknownValues();
}

}  // namespace runnel

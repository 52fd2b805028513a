#include <limits>

#include "framework/base/errors.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/block_copy.h"
#include "framework/ops/broadcast_plan.h"
#include "framework/ops/core_ops.h"

namespace runnel {
namespace {

// Plans the output as the elements of `input` that `from` visits over `block`, in order.
absl::Status ReadInOrder(ShapeContext& c, const Shape& output, const Shape& block,
                         const StridedView& from, int input = 0) {
  c.set_output(0, output);
  if (!c.is_concrete()) return absl::OkStatus();
  RETURN_IF_ERROR(output.CheckConcrete());
  c.NewPlan<CopyPlan>().Add(block, from, StridedView::Dense(block), input);
  return absl::OkStatus();
}

absl::Status ReadPermuted(ShapeContext& c, const std::optional<Shape>& output, const Shape& input,
                          const Ints& order) {
  const Ints strides = input.Strides();
  Shape block;
  StridedView from;
  for (const int64_t axis : order) {
    block.Append(input.dims()[axis]);
    from.strides.push_back(strides[axis]);
  }
  return ReadInOrder(c, output.value_or(block), block, from);
}

absl::Status TransposeShape(ShapeContext& c) {
  const int rank = c.input(0).rank();
  ASSIGN_OR_RETURN(Ints order, c.IntVector(1, "perm"));
  Ints seen(rank, 0);
  bool valid = std::ssize(order) == rank;
  for (int64_t& axis : order) {
    if (axis < 0) axis += rank;
    valid = valid && axis >= 0 && axis < rank && seen[axis]++ == 0;
  }
  if (!valid)
    return InvalidArgument("perm %s is no permutation of the axes of %v",
                           FormatInts(c.value(1).ToInts()), c.input(0));
  return ReadPermuted(c, std::nullopt, c.input(0), order);
}

absl::Status ReverseShape(ShapeContext& c) {
  const Shape& input = c.input(0);
  // TensorFlow does not look at the axes when there is nothing to reverse.
  const bool is_trivial = input.is_scalar() || input.num_elements() == 0;
  ASSIGN_OR_RETURN(const Ints axes, is_trivial ? Ints() : c.IntVector(1, "axis"));
  StridedView from = StridedView::Dense(input);
  Ints seen(input.rank(), 0);
  for (const int64_t given : axes) {
    ASSIGN_OR_RETURN(const int axis, NormalizeAxis(given, input.rank()));
    if (seen[axis]++ != 0) return InvalidArgument("axis %d is given twice", axis);
    from.offset += (input.dim(axis) - 1) * from.strides[axis];
    from.strides[axis] = -from.strides[axis];
  }
  return ReadInOrder(c, input, input, from);
}

absl::Status TileShape(ShapeContext& c) {
  const Shape& input = c.input(0);
  RETURN_IF_ERROR(c.RequireRank(1, 1, "multiples"));
  ASSIGN_OR_RETURN(const Shape multiples, c.ShapeValue(1, "multiples"));
  if (multiples.rank() != input.rank())
    return InvalidArgument("multiples %v needs one entry for each axis of %v", multiples, input);
  const Ints strides = input.Strides();
  Shape output, block;
  StridedView from;
  for (int axis = 0; axis < input.rank(); ++axis) {
    output.Append(MultiplyDims(multiples.dim(axis), input.dim(axis)));
    block = block.Concat({multiples.dim(axis), input.dim(axis)});
    from.strides.insert(from.strides.end(), {0, strides[axis]});
  }
  return ReadInOrder(c, output, block, from);
}

absl::Status BroadcastToShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireRank(1, 1, "shape"));
  ASSIGN_OR_RETURN(const Shape output, c.ShapeValue(1, "shape"));
  const std::optional<Shape> joint = Broadcast(c.input(0), output);
  if (!joint.has_value() || !Compatible(*joint, output))
    return InvalidArgument("cannot broadcast %v to %v", c.input(0), output);
  return ReadInOrder(c, output, output, {0, BroadcastStrides(c.input(0), output.rank())});
}

absl::Status FillShape(ShapeContext& c) {
  if (c.input(0).rank() > 1)
    return InvalidArgument("dims must be a vector, but has shape %v", c.input(0));
  if (c.input(1).rank() > 1 || !Compatible(c.input(1).num_elements(), 1)) {
    return InvalidArgument("value must be a scalar, but has shape %v", c.input(1));
  }
  ASSIGN_OR_RETURN(const Shape output, c.ShapeValue(0, "dims"));
  return ReadInOrder(c, output, output, {0, Ints(output.rank(), 0)}, 1);
}

template <bool kToSpace>
absl::Status DepthSpaceShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireRank(0, 4, "input"));
  const Shape& input = c.input(0);
  const int64_t block = c.attr("block_size").integer();
  if (block < 2 || block > std::numeric_limits<int32_t>::max())
    return InvalidArgument("block_size is %d, but must be 2 or more", block);
  const bool channels_first = c.attr("data_format").text() == "NCHW";
  const int spatial = channels_first ? 2 : 1;
  const int64_t n = input.dim(0), h = input.dim(spatial), w = input.dim(spatial + 1),
                d = input.dim(channels_first ? 1 : 3);
  bool divides = true;
  const auto divide = [&](int64_t size, int64_t by) {
    divides = divides && (size == kUnknownDim || size % by == 0);
    return size == kUnknownDim ? size : size / by;
  };
  const int64_t height = kToSpace ? MultiplyDims(h, block) : divide(h, block);
  const int64_t width = kToSpace ? MultiplyDims(w, block) : divide(w, block);
  const int64_t depth = kToSpace ? divide(d, block * block) : MultiplyDims(d, block * block);
  if (!divides) return InvalidArgument("input %v does not divide into blocks of %d", input, block);
  if (channels_first) {
    const Shape output = {n, depth, height, width};
    return kToSpace
               ? ReadPermuted(c, output, {n, block, block, depth, h, w}, {0, 3, 4, 1, 5, 2})
               : ReadPermuted(c, output, {n, d, height, block, width, block}, {0, 3, 5, 1, 2, 4});
  }
  const Shape blocks =
      kToSpace ? Shape{n, h, w, block, block, depth} : Shape{n, height, block, width, block, d};
  return ReadPermuted(c, Shape{n, height, width, depth}, blocks, {0, 1, 3, 2, 4, 5});
}

}  // namespace

void DefineRearrangeOps(OpRegistry& ops) {
  ops.Define("Transpose", "(x: T, perm: Tperm) -> (y: T)")
      .Attrs({"Tperm: index = int32"})
      .Shapes(TransposeShape, {1});
  ops.Define("ReverseV2", "(tensor: T, axis: Tidx) -> (output: T)")
      .Attrs({"Tidx: index = int32"})
      .Shapes(ReverseShape, {1});
  ops.Define("Tile", "(input: T, multiples: Tmultiples) -> (output: T)")
      .Attrs({"Tmultiples: index = int32"})
      .Shapes(TileShape, {1})
      .WithUnknownValues();
  ops.Define("BroadcastTo", "(input: T, shape: Tidx) -> (output: T)")
      .Attrs({"Tidx: index = int32"})
      .Shapes(BroadcastToShape, {1})
      .WithUnknownValues()
      .WithUnknownRanks();
  ops.Define("Fill", "(dims: index_type, value: T) -> (output: T)")
      .Attrs({"index_type: index = int32"})
      .Shapes(FillShape, {0})
      .WithUnknownValues();
  for (const auto& [name, shapes] : {std::pair{"DepthToSpace", &DepthSpaceShape<true>},
                                     {"SpaceToDepth", &DepthSpaceShape<false>}}) {
    ops.Define(name, "(input: T) -> (output: T)")
        .Attrs({"block_size: int", "data_format: {NHWC, NCHW} = NHWC"})
        .Shapes(shapes);
  }
}

}  // namespace runnel

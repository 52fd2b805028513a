#include <algorithm>

#include "framework/base/errors.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/core_ops.h"

namespace runnel {
namespace {

absl::Status ReshapeShape(ShapeContext& c) {
  if (c.input(1).rank() > 1)
    return InvalidArgument("the new shape must be a vector, but has shape %v", c.input(1));
  const Ints sizes = c.value(1).ToInts();
  const auto mismatch = [&] {
    return InvalidArgument("cannot reshape %v to %s", c.input(0), FormatInts(sizes));
  };
  Shape shape;
  int free_axis = -1;
  int64_t product = 1;  // Leaves out zeros, so that a free dimension is defined beside them.
  bool has_zero = false;
  for (const int64_t size : sizes) {
    if (size == -1) {
      if (free_axis >= 0)
        return InvalidArgument("only one dimension of %s may be -1", FormatInts(sizes));
      free_axis = shape.rank();
    } else if (c.IsKnown(size) && size < 0) {
      return mismatch();
    } else if (size == 0) {
      has_zero = true;
    } else {
      product = MultiplyDims(product, size);
    }
    shape.Append(std::max(size, kUnknownDim));
  }
  if (c.input(0).IsFullyKnown() && product != kUnknownDim) {
    if (free_axis >= 0) {
      int64_t available = 1;
      for (const int64_t size : c.input(0).dims()) available *= has_zero && size == 0 ? 1 : size;
      if (available % product != 0) return mismatch();
      shape.set_dim(free_axis, available / product);
    }
    if (shape.num_elements() != c.input(0).num_elements()) return mismatch();
  }
  c.set_output(0, shape);
  return absl::OkStatus();
}

absl::Status ExpandDimsShape(ShapeContext& c) {
  if (c.value(1).size() != 1)
    return InvalidArgument("dim must be one value, but has shape %v", c.input(1));
  ASSIGN_OR_RETURN(const int axis, NormalizeAxis(c.value(1).IntAt(0), c.input(0).rank() + 1));
  c.set_output(0, c.input(0).WithInsertedDim(axis, 1));
  return absl::OkStatus();
}

absl::Status SqueezeShape(ShapeContext& c) {
  const Shape& input = c.input(0);
  const std::span<const int64_t> listed = c.attr("squeeze_dims").integers();
  if (listed.empty() && !input.IsFullyKnown()) return absl::OkStatus();
  Ints dropped(input.rank(), 0);
  for (const int64_t given : listed) {
    ASSIGN_OR_RETURN(const int axis, NormalizeAxis(given, input.rank()));
    if (!Compatible(input.dim(axis), 1))
      return InvalidArgument("axis %d of %v does not have size 1", axis, input);
    dropped[axis] = 1;
  }
  Shape shape;
  for (int axis = 0; axis < input.rank(); ++axis) {
    if (listed.empty() ? input.dim(axis) != 1 : dropped[axis] == 0) shape.Append(input.dim(axis));
  }
  c.set_output(0, shape);
  return absl::OkStatus();
}

}  // namespace

void DefineReshapeOps(OpRegistry& ops) {
  ops.Define("Reshape", "(tensor: T, shape: Tshape) -> (output: T)")
      .Attrs({"Tshape: index = int32"})
      .Shapes(ReshapeShape, {1})
      .WithUnknownValues()
      .WithUnknownRanks();
  ops.Define("ExpandDims", "(input: T, dim: Tdim) -> (output: T)")
      .Attrs({"Tdim: index = int32"})
      .Shapes(ExpandDimsShape, {1});
  ops.Define("Squeeze", "(input: T) -> (output: T)")
      .Attrs({"squeeze_dims: list(int) = []"})
      .Shapes(SqueezeShape);
}

}  // namespace runnel

#include <algorithm>
#include <array>

#include "framework/base/errors.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/gradients/family.h"

namespace runnel {

namespace {

// The axes of a broadcast's result over which each operand's gradient is summed.
absl::Status BroadcastGradientArgsShape(ShapeContext& c) {
  ASSIGN_OR_RETURN(Ints a, c.IntVector(0, "s0"));
  ASSIGN_OR_RETURN(Ints b, c.IntVector(1, "s1"));
  std::array<Ints, 2> axes;
  if (a != b) {
    const size_t rank = std::max(a.size(), b.size());
    a.insert(a.begin(), rank - a.size(), 1);
    b.insert(b.begin(), rank - b.size(), 1);
    for (int64_t axis = 0; axis < std::ssize(a); ++axis) {
      if (a[axis] != b[axis] && a[axis] != 1 && b[axis] != 1) {
        return InvalidArgument("incompatible shapes: %s and %s do not broadcast", FormatInts(a),
                               FormatInts(b));
      }
      if (a[axis] == 1) axes[0].push_back(axis);
      if (b[axis] == 1) axes[1].push_back(axis);
    }
  }
  for (const int i : {0, 1}) c.set_output(i, {std::ssize(axes[i])});
  c.SetPlan(axes);
  return absl::OkStatus();
}

absl::Status ConcatOffsetShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireRank(0, 0, "concat_dim"));
  if (c.num_outputs() < 2) return InvalidArgument("there must be at least two shapes");
  for (int i = 1; i < c.num_inputs(); ++i) {
    RETURN_IF_ERROR(c.RequireRank(i, 1, "a shape"));
    if (!Compatible(c.input(i), c.input(1)))
      return InvalidArgument("the shapes differ in length: %v and %v", c.input(1), c.input(i));
    c.set_output(i - 1, c.input(i));
  }
  return absl::OkStatus();
}

}  // namespace

void DefineShapeGradients(OpRegistry& ops) {
  ops.Define("BroadcastGradientArgs", "(s0: T, s1: T) -> (r0: T, r1: T)")
      .Attrs({"T: index = int32"})
      .Shapes(BroadcastGradientArgsShape, {0, 1});
  ops.Define("ConcatOffset",
             "(concat_dim: int32, shape: N * shape_type) -> (offset: N * shape_type)")
      .Attrs({"shape_type: index = int32"})
      .Shapes(ConcatOffsetShape);
}

}  // namespace runnel

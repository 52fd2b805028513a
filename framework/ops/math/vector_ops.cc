#include <optional>

#include "framework/base/errors.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/math/family.h"

namespace runnel {

namespace {

absl::Status CrossShape(ShapeContext& c) {
  const std::optional<Shape> shape = Unify(c.input(0), c.input(1));
  if (!shape.has_value() || shape->is_scalar() || !Compatible(shape->back(), 3)) {
    return InvalidArgument("%v and %v must be one shape, whose last dimension is 3", c.input(0),
                           c.input(1));
  }
  c.set_output(0, *shape);
  return absl::OkStatus();
}

absl::Status LinSpaceShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireRank(0, 0, "start"));
  RETURN_IF_ERROR(c.RequireRank(1, 0, "stop"));
  ASSIGN_OR_RETURN(const int64_t count, c.IntScalar(2, "num"));
  if (count < 1) return InvalidArgument("num is %d, but must be positive", count);
  c.set_output(0, {count});
  return absl::OkStatus();
}

}  // namespace

void DefineVectorOps(OpRegistry& ops) {
  ops.Define("Cross", "(a: T, b: T) -> (product: T)")
      .Attrs({"T: real"})
      .Shapes(CrossShape)
      .Widens();
  ops.Define("LinSpace", "(start: T, stop: T, num: Tidx) -> (output: T)")
      .Attrs({"T: floating", "Tidx: index = int32"})
      .Shapes(LinSpaceShape, {2});
}

}  // namespace runnel

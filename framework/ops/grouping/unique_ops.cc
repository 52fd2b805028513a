#include "framework/base/errors.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/grouping/family.h"

namespace runnel {

namespace {

// An empty `axis` is the same as none.
absl::StatusOr<int> UniqueAxis(const ShapeContext& c) {
  if (c.num_inputs() > 1) {
    ASSIGN_OR_RETURN(const Ints axes, c.IntVector(1, "axis"));
    if (axes.size() > 1) return InvalidArgument("axis %s names several", FormatInts(axes));
    if (axes.size() == 1) return NormalizeAxis(axes[0], c.input(0).rank());
  }
  RETURN_IF_ERROR(c.RequireRank(0, 1, "x"));
  return 0;
}

absl::Status UniqueShape(ShapeContext& c) {
  ASSIGN_OR_RETURN(const int axis, UniqueAxis(c));
  c.set_output(0, c.input(0).WithDim(axis, kUnknownDim));
  c.set_output(1, {c.input(0).dim(axis)});
  if (c.num_outputs() > 2) c.set_output(2, {kUnknownDim});
  c.SetPlan(axis);
  return absl::OkStatus();
}

absl::Status ListDiffShape(ShapeContext& c) {
  for (const int output : {0, 1}) c.set_output(output, {kUnknownDim});
  RETURN_IF_ERROR(c.RequireRank(0, 1, "x"));
  return c.RequireRank(1, 1, "y");
}

}  // namespace

void DefineUniqueOps(OpRegistry& ops) {
  const auto define = [&](std::string_view name, std::string_view signature) -> OpDef& {
    return ops.Define(name, signature).Attrs({"out_idx: index = int32"}).Widens();
  };
  define("Unique", "(x: T) -> (y: T, idx: out_idx)").Shapes(UniqueShape);
  define("UniqueWithCounts", "(x: T) -> (y: T, idx: out_idx, count: out_idx)").Shapes(UniqueShape);
  define("UniqueV2", "(x: T, axis: Taxis) -> (y: T, idx: out_idx)")
      .Attrs({"Taxis: index = int64"})
      .Shapes(UniqueShape, {1});
  define("UniqueWithCountsV2", "(x: T, axis: Taxis) -> (y: T, idx: out_idx, count: out_idx)")
      .Attrs({"Taxis: index = int64"})
      .Shapes(UniqueShape, {1});
  define("ListDiff", "(x: T, y: T) -> (out: T, idx: out_idx)").Shapes(ListDiffShape);
}

}  // namespace runnel

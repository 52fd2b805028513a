#include <string>

#include "framework/base/errors.h"
#include "framework/graph/graph_builder.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/axis_plan.h"
#include "framework/ops/core_ops.h"

namespace runnel {
namespace {

absl::Status BatchNormShape(ShapeContext& c) {
  const Shape& x = c.input(0);
  const std::string& format = c.attr("data_format").text();
  RETURN_IF_ERROR(c.RequireRank(0, static_cast<int>(format.size()), "x"));
  const int axis = format.starts_with("NC") ? 1 : x.rank() - 1;
  Shape channels = {x.dim(axis)};
  const bool uses_moments =
      !c.attr("is_training").boolean() || c.attr("exponential_avg_factor").real() != 1.0F;
  for (int i = 1; i < 5; ++i) {
    RETURN_IF_ERROR(c.RequireRank(i, 1, "scale, offset, mean or variance"));
    if (i >= 3 && !uses_moments) continue;
    const std::optional<Shape> unified = Unify(c.input(i), channels);
    if (!unified.has_value()) {
      return InvalidArgument("input %d is %v, but must match axis %d of x %v", i, c.input(i), axis,
                             x);
    }
    channels = *unified;
  }
  c.set_output(0, x.WithDim(axis, channels.dim(0)));
  for (int i = 1; i < c.num_outputs(); ++i) c.set_output(i, i < 5 ? channels : Shape());
  c.SetPlan(AxisPlan::Of(x, axis));
  return absl::OkStatus();
}

// BatchNormWithGlobalNormalization survives only in the first Inception models.
void ComposeGlobalNormalization(Composer& c) {
  const Edge scale =
      c.attr("scale_after_normalization").boolean() ? c.input(4) : c.Add("OnesLike", {c.input(1)});
  c.SetOutputs({c.Add("FusedBatchNorm", {c.input(0), scale, c.input(3), c.input(1), c.input(2)},
                      {{"epsilon", c.attr("variance_epsilon")}, {"is_training", false}})});
}

OpDef& BatchNorm(OpDef& op) {
  return op
      .Attrs({"T: floating", "epsilon: float = 0.0001", "exponential_avg_factor: float = 1",
              "data_format: {NHWC, NCHW} = NHWC", "is_training: bool = true"})
      .Shapes(BatchNormShape)
      .Widens();
}

}  // namespace

void DefineBatchNormOps(OpRegistry& ops) {
  BatchNorm(ops.Define(
      "FusedBatchNorm",
      "(x: T, scale: T, offset: T, mean: T, variance: T) -> "
      "(y: T, batch_mean: T, batch_variance: T, reserve_space_1: T, reserve_space_2: T)"));
  ops.Define("BatchNormWithGlobalNormalization",
             "(t: T, m: T, v: T, beta: T, gamma: T) -> (result: T)")
      .Attrs({"T: numeric", "variance_epsilon: float", "scale_after_normalization: bool"})
      .ComposedBy(ComposeGlobalNormalization);
  const std::string mixed =
      "(x: T, scale: U, offset: U, mean: U, variance: U) -> "
      "(y: T, batch_mean: U, batch_variance: U, reserve_space_1: U, reserve_space_2: U";
  BatchNorm(ops.Define("FusedBatchNormV2", mixed + ")"));
  BatchNorm(ops.Define("FusedBatchNormV3", mixed + ", reserve_space_3: U)"))
      .Attrs({"data_format: {NHWC, NCHW, NDHWC, NCDHW} = NHWC"});
}

}  // namespace runnel

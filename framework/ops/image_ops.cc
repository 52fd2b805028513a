#include "framework/ops/image_ops.h"

#include <algorithm>
#include <string>

#include "framework/errors.h"
#include "framework/ops/axis_plan.h"
#include "framework/ops/window.h"
#include "framework/shape_context.h"

namespace runnel {
namespace {

template <int kRank>
absl::Status PoolShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireRank(0, kRank, "input"));
  const Shape input = ToChannelsLast(c, c.input(0));
  ASSIGN_OR_RETURN(const Shape sizes, SpatialAttr(c, "ksize", kRank - 2));
  ASSIGN_OR_RETURN(const Window window, PlanWindow(c, input, sizes));
  const std::span<const int64_t> pads = c.attr("explicit_paddings").integers();
  for (size_t i = 0; i < pads.size(); ++i) {
    if (pads[i] >= c.attr("ksize").integers()[i / 2])
      return InvalidArgument("explicit_paddings %s must be smaller than the window %v",
                             FormatInts(pads), sizes);
  }
  c.set_output(0, FromChannelsLast(c, window.OutputShape(input.back())));
  c.SetPlan(window);
  return absl::OkStatus();
}

absl::Status BatchNormShape(ShapeContext& c) {
  const Shape& x = c.input(0);
  const std::string& format = c.attr("data_format").text();
  RETURN_IF_ERROR(c.RequireRank(0, static_cast<int>(format.size()), "x"));
  const int axis = format.starts_with("NC") ? 1 : x.rank() - 1;
  const Shape channels = {x.dim(axis)};
  const bool uses_moments =
      !c.attr("is_training").boolean() || c.attr("exponential_avg_factor").real() != 1.0F;
  for (int i = 1; i < 5; ++i) {
    RETURN_IF_ERROR(c.RequireRank(i, 1, "scale, offset, mean or variance"));
    if ((i < 3 || uses_moments) && !Compatible(c.input(i), channels)) {
      return InvalidArgument("input %d is %v, but must match axis %d of x %v", i, c.input(i), axis,
                             x);
    }
  }
  c.set_output(0, x);
  for (int i = 1; i < c.num_outputs(); ++i) c.set_output(i, i < 5 ? channels : Shape());
  c.SetPlan(AxisPlan::Of(x, axis));
  return absl::OkStatus();
}

absl::Status ResizeShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireRank(0, 4, "images"));
  RETURN_IF_ERROR(c.RequireRank(1, 1, "size"));
  ASSIGN_OR_RETURN(const Shape size, c.ShapeValue(1, "size"));
  const Shape& images = c.input(0);
  if (size.rank() != 2 || size.num_elements() == 0)
    return InvalidArgument("size %v must be a positive height and width", size);
  if (images.ElementsFrom(1) == 0) return InvalidArgument("images %v must not be empty", images);
  if (c.attr("align_corners").boolean() && c.attr("half_pixel_centers").boolean()) {
    return InvalidArgument("align_corners and half_pixel_centers exclude each other");
  }
  c.set_output(0, {images.dim(0), size.dim(0), size.dim(1), images.dim(3)});
  return absl::OkStatus();
}

OpDef& Pool(OpDef& op) {
  return op.Attrs({"ksize: list(int)", "strides: list(int)", "padding: {SAME, VALID}"})
      .Widens()
      .ComposedBy(ComposeChannelsLast);
}

OpDef& BatchNorm(OpDef& op) {
  return op
      .Attrs({"T: floating", "epsilon: float = 0.0001", "exponential_avg_factor: float = 1",
              "data_format: {NHWC, NCHW} = NHWC", "is_training: bool = true"})
      .Shapes(BatchNormShape)
      .Widens();
}

OpDef& Resize(OpDef& op) {
  return op.Attrs({"T: real", "align_corners: bool = false", "half_pixel_centers: bool = false"})
      .Shapes(ResizeShape, {1})
      .WithUnknownValues();
}

}  // namespace

void DefineImageOps(OpRegistry& ops) {
  constexpr std::string_view kPlanar = "data_format: {NHWC, NCHW} = NHWC",
                             kPool = "(input: T) -> (output: T)";
  Pool(ops.Define("MaxPool", kPool))
      .Attrs({"T: real = float32", kPlanar, "padding: {SAME, VALID, EXPLICIT}",
              "explicit_paddings: list(int) = []"})
      .Shapes(PoolShape<4>);
  Pool(ops.Define("AvgPool", "(value: T) -> (output: T)"))
      .Attrs({"T: floating", kPlanar})
      .Shapes(PoolShape<4>);
  for (const char* name : {"MaxPool3D", "AvgPool3D"}) {
    Pool(ops.Define(name, kPool))
        .Attrs({"T: floating", "data_format: {NDHWC, NCDHW} = NDHWC"})
        .Shapes(PoolShape<5>);
  }

  BatchNorm(ops.Define(
      "FusedBatchNorm",
      "(x: T, scale: T, offset: T, mean: T, variance: T) -> "
      "(y: T, batch_mean: T, batch_variance: T, reserve_space_1: T, reserve_space_2: T)"));
  const std::string mixed =
      "(x: T, scale: U, offset: U, mean: U, variance: U) -> "
      "(y: T, batch_mean: U, batch_variance: U, reserve_space_1: U, reserve_space_2: U";
  BatchNorm(ops.Define("FusedBatchNormV2", mixed + ")"));
  BatchNorm(ops.Define("FusedBatchNormV3", mixed + ", reserve_space_3: U)"))
      .Attrs({"data_format: {NHWC, NCHW, NDHWC, NCDHW} = NHWC"});

  Resize(ops.Define("ResizeBilinear", "(images: T, size: int32) -> (resized_images: float32)"))
      .Widens();
  Resize(ops.Define("ResizeNearestNeighbor", "(images: T, size: int32) -> (resized_images: T)"));
}

}  // namespace runnel

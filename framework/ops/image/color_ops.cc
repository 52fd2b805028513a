#include "framework/base/errors.h"
#include "framework/graph/graph_builder.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/image/family.h"
#include "framework/ops/image/operands.h"

namespace runnel {

namespace {

absl::Status ColorsShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireMinRank(0, 1, "images"));
  if (!Compatible(c.input(0).back(), 3))
    return InvalidArgument("images %v must have 3 channels", c.input(0));
  return SameShapeAsInput(c);
}

absl::Status AdjustmentShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireMinRank(0, 3, "images"));
  RETURN_IF_ERROR(c.RequireRank(1, 0, "the adjustment"));
  return ColorsShape(c);
}

absl::Status DrawingShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireRank(0, 4, "images"));
  const int64_t channels = c.input(0).back();
  if (channels == 0 || channels == 2 || channels > 4)
    return InvalidArgument("images %v must have 1, 3 or 4 channels", c.input(0));
  RETURN_IF_ERROR(RequireShape(c, 1, {c.input(0).dim(0), kUnknownDim, 4}, "boxes"));
  if (c.num_inputs() > 2) {
    RETURN_IF_ERROR(c.RequireRank(2, 2, "colors"));
    if (c.input(2).back() != kUnknownDim && c.input(2).back() < channels)
      return InvalidArgument("colors %v have fewer channels than images %v", c.input(2),
                             c.input(0));
  }
  return SameShapeAsInput(c);
}

void ComposeContrast(Composer& c) {
  const Edge scalar = c.Add("EnsureShape", {c.input(1)}, {{"shape", Shape()}}),
             factor = c.Add("Cast", {scalar}, {{"DstT", c.attr("T")}}),
             mean = c.Add("Mean", {c.input(0), c.Constant(Tensor::Of({2}, {-3, -2}))},
                          {{"keep_dims", true}}),
             deviation = c.Add("Sub", {c.input(0), mean});
  c.SetOutputs({c.Add("AddV2", {c.Add("Mul", {deviation, factor}), mean})});
}

}  // namespace

void DefineColorOps(OpRegistry& ops) {
  constexpr std::string_view kFloating = "T: floating = float32";
  for (const char* name : {"RGBToHSV", "HSVToRGB"})
    ops.Define(name, "(images: T) -> (output: T)").Attrs({kFloating}).Shapes(ColorsShape).Widens();
  ops.Define("AdjustHue", "(images: T, delta: float32) -> (output: T)")
      .Attrs({kFloating})
      .Shapes(AdjustmentShape)
      .Widens();
  ops.Define("AdjustSaturation", "(images: T, scale: float32) -> (output: T)")
      .Attrs({kFloating})
      .Shapes(AdjustmentShape)
      .Widens();
  ops.Define("AdjustContrastv2", "(images: T, contrast_factor: float32) -> (output: T)")
      .Attrs({kFloating})
      .ComposedBy(ComposeContrast);
  ops.Define("DrawBoundingBoxes", "(images: T, boxes: float32) -> (output: T)")
      .Attrs({kFloating})
      .Shapes(DrawingShape)
      .Widens();
  ops.Define("DrawBoundingBoxesV2", "(images: T, boxes: float32, colors: float32) -> (output: T)")
      .Attrs({kFloating})
      .Shapes(DrawingShape)
      .Widens();
}

}  // namespace runnel

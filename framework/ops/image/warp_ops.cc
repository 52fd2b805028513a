#include <string>

#include "framework/base/errors.h"
#include "framework/graph/graph_builder.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/image/compute_in.h"
#include "framework/ops/image/family.h"
#include "framework/ops/image/operands.h"

namespace runnel {

namespace {

// Checks input `boxes`, and box_ind after it, against the crops and the images that they are of.
absl::Status CheckCrops(const ShapeContext& c, int boxes, const Shape& crops, const Shape& images) {
  if (crops.rank() != 4 || images.rank() != 4 || crops.Elements(1, 3) == 0 ||
      images.Elements(1, 3) == 0 || !Compatible(crops.back(), images.back())) {
    return InvalidArgument("crops %v and images %v must have rank 4, pixels, and the same channels",
                           crops, images);
  }
  RETURN_IF_ERROR(RequireShape(c, boxes, {crops.dim(0), 4}, "boxes"));
  return RequireShape(c, boxes + 1, {crops.dim(0)}, "box_ind");
}

absl::Status CropShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireRank(0, 4, "image"));
  RETURN_IF_ERROR(c.RequireRank(1, 2, "boxes"));
  ASSIGN_OR_RETURN(const Shape size, ImageSize(c, 3, "crop_size"));
  c.set_output(0, {c.input(1).dim(0), size.dim(0), size.dim(1), c.input(0).back()});
  return CheckCrops(c, 1, c.output(0), c.input(0));
}

absl::Status CropImageGradientShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireRank(3, 1, "image_size"));
  ASSIGN_OR_RETURN(const Shape images, c.ShapeValue(3, "image_size"));
  c.set_output(0, images);
  return CheckCrops(c, 1, c.input(0), images);
}

absl::Status CropBoxesGradientShape(ShapeContext& c) {
  c.set_output(0, c.input(2));
  return CheckCrops(c, 2, c.input(0), c.input(1));
}

absl::Status ProjectionShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireRank(0, 4, "images"));
  const Shape& images = c.input(0);
  if (!Compatible(c.input(1), {1, 8}))
    RETURN_IF_ERROR(RequireShape(c, 1, {images.dim(0), 8}, "transforms"));
  ASSIGN_OR_RETURN(const Shape size, ImageSize(c, 2, "output_shape"));
  c.set_output(0, {images.dim(0), size.dim(0), size.dim(1), images.dim(3)});
  return c.num_inputs() > 3 ? c.RequireRank(3, 0, "fill_value") : absl::OkStatus();
}

void ComposeProjection(Composer& c) {
  const DataType dtype = c.attr("dtype").type();
  if (dtype == DataType::kFloat16 || dtype == DataType::kBfloat16) ComputeInFloat32(c);
}

absl::Status GlimpseShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireRank(0, 4, "input"));
  RETURN_IF_ERROR(RequireShape(c, 1, {2}, "size"));
  const Shape& images = c.input(0);
  RETURN_IF_ERROR(RequireShape(c, 2, {images.dim(0), 2}, "offsets"));
  const std::string& noise = c.attr("noise").text();
  const bool is_other = noise == "gaussian" || noise == "zero";
  if (!noise.empty() && noise != "uniform" && (!is_other || c.attr("uniform_noise").boolean())) {
    return InvalidArgument(
        "noise is '%s', but must be uniform, or else gaussian or zero without uniform_noise",
        noise);
  }
  ASSIGN_OR_RETURN(const Shape size, c.ShapeValue(1, "size"));
  c.set_output(0, {images.dim(0), size.dim(0), size.dim(1), images.dim(3)});
  return absl::OkStatus();
}

void Projection(OpDef& op) {
  op.Attrs({"dtype: real", "interpolation: string", "fill_mode: string = CONSTANT"})
      .Shapes(ProjectionShape, {2})
      .WithUnknownValues()
      .ComposedBy(ComposeProjection);
}

}  // namespace

void DefineWarpOps(OpRegistry& ops) {
  constexpr std::string_view kMethod = "method: {bilinear, nearest} = bilinear";
  ops.Define("CropAndResize",
             "(image: T, boxes: float32, box_ind: int32, crop_size: int32) -> (crops: float32)")
      .Attrs({"T: real", kMethod, "extrapolation_value: float = 0"})
      .Shapes(CropShape, {3})
      .WithUnknownValues()
      .ComposedBy(ComputeInFloat32);
  ops.Define("CropAndResizeGradImage",
             "(grads: float32, boxes: float32, box_ind: int32, image_size: int32) -> (output: T)")
      .Attrs({"T: floating", kMethod})
      .Shapes(CropImageGradientShape, {3})
      .WithUnknownValues()
      .Widens();
  ops.Define("CropAndResizeGradBoxes",
             "(grads: float32, image: T, boxes: float32, box_ind: int32) -> (output: float32)")
      .Attrs({"T: real", "method: {bilinear} = bilinear"})
      .Shapes(CropBoxesGradientShape)
      .ComposedBy(ComputeInFloat32);

  const std::string inputs = "(images: dtype, transforms: float32, output_shape: int32",
                    outputs = ") -> (transformed_images: dtype)";
  Projection(ops.Define("ImageProjectiveTransformV2", inputs + outputs));
  Projection(ops.Define("ImageProjectiveTransformV3", inputs + ", fill_value: float32" + outputs));

  for (const char* name : {"ExtractGlimpse", "ExtractGlimpseV2"}) {
    ops.Define(name, "(input: float32, size: int32, offsets: float32) -> (glimpse: float32)")
        .Attrs({"centered: bool = true", "normalized: bool = true", "uniform_noise: bool = true",
                "noise: string = uniform"})
        .Shapes(GlimpseShape, {1})
        .WithUnknownValues();
  }
}

}  // namespace runnel

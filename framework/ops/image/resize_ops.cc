#include "framework/base/errors.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/image/compute_in.h"
#include "framework/ops/image/family.h"
#include "framework/ops/image/operands.h"

namespace runnel {

namespace {

absl::Status CheckPlacement(const ShapeContext& c) {
  if (c.attr("align_corners").boolean() && c.attr("half_pixel_centers").boolean())
    return InvalidArgument("align_corners and half_pixel_centers exclude each other");
  for (int i = 2; i < c.num_inputs(); ++i)
    RETURN_IF_ERROR(RequireShape(c, i, {2}, i == 2 ? "scale" : "translation"));
  return absl::OkStatus();
}

absl::Status ResizeShape(ShapeContext& c) {
  const Shape& images = c.input(0);
  if (images.rank() != 4 || images.ElementsFrom(1) == 0)
    return InvalidArgument("images %v must have rank 4, and must not be empty", images);
  ASSIGN_OR_RETURN(const Shape size, ImageSize(c, 1, "size"));
  c.set_output(0, {images.dim(0), size.dim(0), size.dim(1), images.dim(3)});
  return CheckPlacement(c);
}

absl::Status NearestGradientShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireRank(0, 4, "grads"));
  ASSIGN_OR_RETURN(const Shape size, ImageSize(c, 1, "size"));
  c.set_output(0, {c.input(0).dim(0), size.dim(0), size.dim(1), c.input(0).dim(3)});
  return absl::OkStatus();
}

absl::Status ResizeGradientShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireRank(0, 4, "grads"));
  RETURN_IF_ERROR(c.RequireRank(1, 4, "original_image"));
  const Shape &grads = c.input(0), &original = c.input(1);
  if (grads.Elements(1, 3) == 0 || original.Elements(1, 3) == 0)
    return InvalidArgument("grads %v and original_image %v must have pixels", grads, original);
  c.set_output(0, {grads.dim(0), original.dim(1), original.dim(2), grads.dim(3)});
  return CheckPlacement(c);
}

constexpr std::string_view kAligned = "align_corners: bool = false",
                           kCentered = "half_pixel_centers: bool = false";

OpDef& Resize(OpDef& op) {
  return op.Attrs({"T: real"}).Shapes(ResizeShape, {1}).WithUnknownValues();
}

}  // namespace

void DefineResizeOps(OpRegistry& ops) {
  constexpr std::string_view kToFloat = "(images: T, size: int32) -> (resized_images: float32)";
  Resize(ops.Define("ResizeBilinear", kToFloat)).Attrs({kAligned, kCentered}).Widens();
  Resize(ops.Define("ResizeBicubic", kToFloat))
      .Attrs({kAligned, kCentered})
      .ComposedBy(ComputeInFloat32);
  Resize(ops.Define("ResizeArea", kToFloat)).Attrs({kAligned}).ComposedBy(ComputeInFloat32);
  Resize(ops.Define("ResizeNearestNeighbor", "(images: T, size: int32) -> (resized_images: T)"))
      .Attrs({kAligned, kCentered});

  for (const char* name : {"ResizeBilinearGrad", "ResizeBicubicGrad"}) {
    ops.Define(name, "(grads: float32, original_image: T) -> (output: T)")
        .Attrs({"T: floating", kAligned, kCentered})
        .Shapes(ResizeGradientShape)
        .Widens();
  }
  ops.Define("ResizeNearestNeighborGrad", "(grads: T, size: int32) -> (output: T)")
      .Attrs({"T: real", kAligned, kCentered})
      .Shapes(NearestGradientShape, {1})
      .WithUnknownValues()
      .Widens();

  constexpr std::string_view kKernel = "kernel_type: string = lanczos3",
                             kAntialias = "antialias: bool = true";
  Resize(ops.Define("ScaleAndTranslate",
                    "(images: T, size: int32, scale: float32, translation: float32) -> "
                    "(resized_images: float32)"))
      .Attrs({kKernel, kAntialias})
      .ComposedBy(ComputeInFloat32);
  ops.Define("ScaleAndTranslateGrad",
             "(grads: T, original_image: T, scale: float32, translation: float32) -> (output: T)")
      .Attrs({"T: floating", kKernel, kAntialias})
      .Shapes(ResizeGradientShape);
}

}  // namespace runnel

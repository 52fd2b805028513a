#include <string>

#include "framework/base/errors.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/image/family.h"
#include "framework/ops/image/operands.h"

namespace runnel {

namespace {

absl::Status DecodeShape(ShapeContext& c) {
  const int64_t channels = c.attr("channels").integer();
  if (channels != 0 && channels != 1 && channels != 3 && channels != 4)
    return InvalidArgument("channels is %d, but must be 0, 1, 3 or 4", channels);
  c.set_output(0, {kUnknownDim, kUnknownDim, channels == 0 ? kUnknownDim : channels});
  return c.RequireRank(0, 0, "the contents");
}

absl::Status DecodeJpegShape(ShapeContext& c) {
  const int64_t ratio = c.attr("ratio").integer();
  const std::string& method = c.attr("dct_method").text();
  if (ratio != 1 && ratio != 2 && ratio != 4 && ratio != 8)
    return InvalidArgument("ratio is %d, but must be 1, 2, 4 or 8", ratio);
  if (!method.empty() && method != "INTEGER_FAST" && method != "INTEGER_ACCURATE")
    return InvalidArgument("dct_method is '%s', but must be INTEGER_FAST or INTEGER_ACCURATE",
                           method);
  if (c.num_inputs() > 1) RETURN_IF_ERROR(RequireShape(c, 1, {4}, "crop_window"));
  return DecodeShape(c);
}

absl::Status DecodeImageShape(ShapeContext& c) {
  RETURN_IF_ERROR(DecodeShape(c));
  if (c.attr("expand_animations").boolean()) c.set_output(0, Shape::UnknownRank());
  return absl::OkStatus();
}

absl::Status DecodeWebpShape(ShapeContext& c) {
  RETURN_IF_ERROR(DecodeShape(c));
  c.set_output(0, c.output(0).WithInsertedDim(0, kUnknownDim));
  return absl::OkStatus();
}

ShapeFunction OfContents(const Shape& output) {
  return [=](ShapeContext& c) {
    c.set_output(0, output);
    return c.RequireRank(0, 0, "the contents");
  };
}

absl::Status EncodeJpegShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireRank(0, 3, "image"));
  if (c.num_inputs() > 1) RETURN_IF_ERROR(c.RequireRank(1, 0, "quality"));
  const std::string& format = c.attr("format").text();
  const int64_t channels = c.input(0).back();
  if (!(Compatible(channels, 1) && (format.empty() || format == "grayscale")) &&
      !(Compatible(channels, 3) && (format.empty() || format == "rgb"))) {
    return InvalidArgument(
        "image %v in format '%s' must be grayscale with 1 channel, or rgb with 3", c.input(0),
        format);
  }
  return ScalarOutputs(c);
}

absl::Status EncodePngShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireMinRank(0, 3, "image"));
  const Shape& images = c.input(0);
  const int64_t compression = c.attr("compression").integer();
  if (compression < -1 || compression > 9)
    return InvalidArgument("compression %d is outside [-1, 9]", compression);
  if (images.num_elements() == 0 || images.back() > 4)
    return InvalidArgument("image %v must have pixels of 1 to 4 channels", images);
  c.set_output(0, images.Slice(0, images.rank() - 3));
  return absl::OkStatus();
}

constexpr std::string_view kChannels = "channels: int = 0";

void JpegDecoder(OpDef& op) {
  op.Attrs({kChannels, "ratio: int = 1", "fancy_upscaling: bool = true",
            "try_recover_truncated: bool = false", "acceptable_fraction: float = 1",
            "dct_method: string = ''"})
      .Shapes(DecodeJpegShape);
}

}  // namespace

void DefineImageCodecOps(OpRegistry& ops) {
  constexpr std::string_view kToBytes = "(contents: string) -> (image: uint8)",
                             kToAny = "(contents: string) -> (image: dtype)";
  JpegDecoder(ops.Define("DecodeJpeg", kToBytes));
  JpegDecoder(
      ops.Define("DecodeAndCropJpeg", "(contents: string, crop_window: int32) -> (image: uint8)"));
  ops.Define("DecodePng", kToAny).Attrs({kChannels, "dtype: integer = uint8"}).Shapes(DecodeShape);
  ops.Define("DecodeBmp", kToBytes).Attrs({kChannels}).Shapes(DecodeShape);
  ops.Define("DecodeGif", kToBytes).Shapes(OfContents(Shape::OfRank(4).WithDim(3, 3)));
  ops.Define("DecodeWebP", kToAny)
      .Attrs({kChannels, "dtype: integer = uint8"})
      .Shapes(DecodeWebpShape);
  ops.Define("DecodeImage", kToAny)
      .Attrs({kChannels, "dtype: real = uint8", "expand_animations: bool = true"})
      .Shapes(DecodeImageShape);
  ops.Define("ExtractJpegShape", "(contents: string) -> (image_shape: output_type)")
      .Attrs({"output_type: index = int32"})
      .Shapes(OfContents({3}));

  ops.Define("EncodeJpeg", "(image: uint8) -> (contents: string)")
      .Attrs({"format: string = ''", "quality: int = 95", "progressive: bool = false",
              "optimize_size: bool = false", "chroma_downsampling: bool = true",
              "density_unit: {in, cm} = in", "x_density: int = 300", "y_density: int = 300",
              "xmp_metadata: string = ''"})
      .Shapes(EncodeJpegShape);
  ops.Define("EncodeJpegVariableQuality", "(images: uint8, quality: int32) -> (contents: string)")
      .Shapes(EncodeJpegShape);
  ops.Define("EncodePng", "(image: T) -> (contents: string)")
      .Attrs({"compression: int = -1", "T: integer = uint8"})
      .Shapes(EncodePngShape);
}

}  // namespace runnel

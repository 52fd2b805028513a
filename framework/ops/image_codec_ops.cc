#include "framework/ops/image_codec_ops.h"

#include "framework/errors.h"
#include "framework/shape_context.h"

namespace runnel {

namespace {

absl::Status DecodeJpegShape(ShapeContext& c) {
  const int64_t channels = c.attr("channels").integer(), ratio = c.attr("ratio").integer();
  const std::string& method = c.attr("dct_method").text();
  if (channels != 0 && channels != 1 && channels != 3)
    return InvalidArgument("channels is %d, but must be 0, 1 or 3", channels);
  if (ratio != 1 && ratio != 2 && ratio != 4 && ratio != 8)
    return InvalidArgument("ratio is %d, but must be 1, 2, 4 or 8", ratio);
  if (!method.empty() && method != "INTEGER_FAST" && method != "INTEGER_ACCURATE")
    return InvalidArgument("dct_method is '%s', but must be INTEGER_FAST or INTEGER_ACCURATE",
                           method);
  c.set_output(0, {kUnknownDim, kUnknownDim, channels == 0 ? kUnknownDim : channels});
  return c.RequireRank(0, 0, "the contents");
}

}  // namespace

void DefineImageCodecOps(OpRegistry& ops) {
  ops.Define("DecodeJpeg", "(contents: string) -> (image: uint8)")
      .Attrs({"channels: int = 0", "ratio: int = 1", "fancy_upscaling: bool = true",
              "try_recover_truncated: bool = false", "acceptable_fraction: float = 1",
              "dct_method: string = ''"})
      .Shapes(DecodeJpegShape);
}

}  // namespace runnel

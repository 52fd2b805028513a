#include "kernels/cpu/image/webp.h"

#include <algorithm>
#include <memory>

#include "framework/base/errors.h"
#include "kernels/cpu/image/pixels.h"
#include "webp/decode.h"
#include "webp/demux.h"

namespace runnel {

namespace {

absl::Status Damaged() {
  return InvalidArgument("the WebP cannot be decoded: it is damaged or cut short");
}

absl::StatusOr<Tensor> AllocateFrames(const Shape& shape) {
  RETURN_IF_ERROR(CheckImageSize(shape));
  return Tensor::Allocate(DataType::kUint8, shape);
}

absl::StatusOr<Tensor> DecodeStill(const WebPData& data, const Shape& shape) {
  ASSIGN_OR_RETURN(Tensor image, AllocateFrames(shape));
  const auto decode = shape.back() == 4 ? WebPDecodeRGBAInto : WebPDecodeRGBInto;
  if (decode(data.bytes, data.size, image.data<uint8_t>(), image.byte_size(),
             static_cast<int>(shape.ElementsFrom(2))) == nullptr)
    return Damaged();
  return image;
}

// `shape` is that of one frame. libwebp draws each over the one before, on an RGBA canvas.
absl::StatusOr<Tensor> DecodeAnimation(const WebPData& data, const Shape& shape,
                                       bool first_frame_only) {
  RETURN_IF_ERROR(CheckImageSize(shape));
  const std::unique_ptr<WebPAnimDecoder, decltype(&WebPAnimDecoderDelete)> decoder(
      WebPAnimDecoderNew(&data, nullptr), WebPAnimDecoderDelete);
  WebPAnimInfo info;
  if (decoder == nullptr || !WebPAnimDecoderGetInfo(decoder.get(), &info) ||
      info.canvas_height != shape.dim(1) || info.canvas_width != shape.dim(2))
    return Damaged();
  ASSIGN_OR_RETURN(Tensor frames,
                   AllocateFrames(shape.WithDim(0, first_frame_only ? 1 : info.frame_count)));
  const int64_t pixels = shape.Elements(1, 3), channels = shape.back();
  uint8_t* to = frames.data<uint8_t>();
  for (int64_t frame = 0; frame < frames.dim(0); ++frame) {
    uint8_t* canvas = nullptr;
    int milliseconds = 0;
    if (!WebPAnimDecoderGetNext(decoder.get(), &canvas, &milliseconds)) return Damaged();
    if (channels == 4) {
      to = std::copy_n(canvas, pixels * 4, to);
    } else {
      for (int64_t i = 0; i < pixels; ++i) to = std::copy_n(canvas + i * 4, 3, to);
    }
  }
  return frames;
}

}  // namespace

absl::StatusOr<Tensor> DecodeWebp(std::string_view contents, int64_t channels,
                                  bool first_frame_only) {
  const WebPData data = {reinterpret_cast<const uint8_t*>(contents.data()), contents.size()};
  WebPBitstreamFeatures features;
  if (WebPGetFeatures(data.bytes, data.size, &features) != VP8_STATUS_OK) return Damaged();
  const Shape shape = {1, features.height, features.width, features.has_alpha ? 4 : 3};
  if (channels != 0 && channels != shape.back())
    return InvalidArgument("the WebP has %d channels, not %d; ask for 0", shape.back(), channels);
  return features.has_animation ? DecodeAnimation(data, shape, first_frame_only)
                                : DecodeStill(data, shape);
}

}  // namespace runnel

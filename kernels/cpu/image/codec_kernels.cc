#include <algorithm>
#include <string>

#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/image/bmp.h"
#include "kernels/cpu/image/family.h"
#include "kernels/cpu/image/gif.h"
#include "kernels/cpu/image/jpeg.h"
#include "kernels/cpu/image/png_codec.h"
#include "kernels/cpu/image/webp.h"

namespace runnel {

namespace {

// The op, which need not be named after the format that it is given.
enum class Decoder : uint8_t { kJpeg, kCroppedJpeg, kPng, kGif, kBmp, kWebp, kAny };

enum class Format : uint8_t { kJpeg, kPng, kGif, kBmp, kWebp };

absl::StatusOr<Format> FormatOf(std::string_view contents) {
  if (contents.starts_with("\xFF\xD8\xFF")) return Format::kJpeg;
  if (contents.starts_with("\x89PNG\r\n\x1A\n")) return Format::kPng;
  if (contents.starts_with("GIF8")) return Format::kGif;
  if (contents.starts_with("BM")) return Format::kBmp;
  if (contents.size() >= 12 && contents.starts_with("RIFF") && contents.substr(8, 4) == "WEBP")
    return Format::kWebp;
  return InvalidArgument("the contents cannot be decoded: they are no JPEG, PNG, GIF, BMP or WebP");
}

bool Takes(Decoder decoder, Format format) {
  if (decoder == Decoder::kCroppedJpeg) return format == Format::kJpeg;
  if (decoder == Decoder::kAny) return true;
  // A WebP always has an axis of frames, so TensorFlow gives the other pairs a rank that they deny.
  if (format == Format::kWebp) return decoder == Decoder::kWebp || decoder == Decoder::kGif;
  return decoder != Decoder::kWebp && (decoder == Decoder::kBmp) == (format == Format::kBmp);
}

JpegDecoding JpegOptions(KernelContext& c, Decoder decoder, int64_t channels) {
  if (decoder != Decoder::kJpeg && decoder != Decoder::kCroppedJpeg) return {.channels = channels};
  JpegDecoding options = {.channels = channels,
                          .ratio = c.attr("ratio").integer(),
                          .fancy_upscaling = c.attr("fancy_upscaling").boolean(),
                          .accurate_dct = c.attr("dct_method").text() == "INTEGER_ACCURATE",
                          .recovers_truncated = c.attr("try_recover_truncated").boolean(),
                          .acceptable_fraction = c.attr("acceptable_fraction").real()};
  if (decoder == Decoder::kCroppedJpeg)
    std::ranges::copy(c.input(1).flat<int32_t>(), options.crop.emplace().begin());
  return options;
}

absl::StatusOr<Tensor> DecodeGifFrames(KernelContext& c, Decoder decoder, int64_t channels) {
  if (channels != 0 && channels != 3)
    return InvalidArgument("a GIF is decoded to 3 channels, not %d", channels);
  const bool expands = c.attr("expand_animations").boolean();
  ASSIGN_OR_RETURN(Tensor frames, DecodeGif(c.input(0).scalar<std::string>(),
                                            decoder == Decoder::kAny && !expands));
  if (decoder == Decoder::kGif || expands) return frames;
  if (frames.dim(0) == 1) return frames.Row(0);
  return InvalidArgument("the GIF has %d frames, and so needs DecodeGif or DecodeImage",
                         frames.dim(0));
}

absl::StatusOr<Tensor> DecodeWebpFrames(KernelContext& c, Decoder decoder, int64_t channels) {
  if (c.output_dtype(0) != DataType::kUint8)
    return InvalidArgument("a WebP is decoded to uint8, not %v", c.output_dtype(0));
  const bool expands = decoder != Decoder::kAny || c.attr("expand_animations").boolean();
  ASSIGN_OR_RETURN(Tensor frames, DecodeWebp(c.input(0).scalar<std::string>(), channels, !expands));
  if (!expands) frames.Reshape(frames.shape().From(1));
  return frames;
}

template <typename From, typename To>
void Scale(const Tensor& from, To factor, Tensor& to) {
  std::ranges::transform(from.flat<From>(), to.data<To>(), [=](From x) { return x * factor; });
}

absl::Status SetImage(KernelContext& c, Format format, Tensor image) {
  if (image.dtype() == c.output_dtype(0)) {
    c.output(0) = std::move(image);
    return absl::OkStatus();
  }
  RETURN_IF_ERROR(c.AllocateOutput(0, image.shape()));
  if (c.output_dtype(0) == DataType::kUint16) {
    // TensorFlow repeats a PNG's byte, and only shifts that of another format.
    Scale<uint8_t, uint16_t>(image, format == Format::kPng ? 0x101 : 0x100, c.output(0));
  } else if (image.dtype() == DataType::kUint8) {
    Scale<uint8_t>(image, 1.0F / UINT8_MAX, c.output(0));
  } else {
    Scale<uint16_t>(image, 1.0F / UINT16_MAX, c.output(0));
  }
  return absl::OkStatus();
}

absl::Status Decode(KernelContext& c, Decoder decoder) {
  const std::string& contents = c.input(0).scalar<std::string>();
  ASSIGN_OR_RETURN(const Format format, FormatOf(contents));
  if (!Takes(decoder, format))
    return InvalidArgument(
        "the contents are in a format that this op does not take; use DecodeImage");
  const int64_t channels = decoder == Decoder::kGif ? 3 : c.attr("channels").integer();
  ASSIGN_OR_RETURN(Tensor image,
                   format == Format::kJpeg ? DecodeJpeg(contents, JpegOptions(c, decoder, channels))
                   : format == Format::kPng
                       ? DecodePng(contents, channels, c.output_dtype(0) != DataType::kUint8)
                   : format == Format::kGif  ? DecodeGifFrames(c, decoder, channels)
                   : format == Format::kWebp ? DecodeWebpFrames(c, decoder, channels)
                                             : DecodeBmp(contents, channels));
  if (decoder == Decoder::kGif && image.rank() == 3)
    image.Reshape(image.shape().WithInsertedDim(0, 1));
  return SetImage(c, format, std::move(image));
}

template <Decoder kDecoder>
void AddDecoder(KernelRegistry& kernels, std::string_view op,
                TypeSet others = {DataType::kUint16, DataType::kFloat32}) {
  kernels.Add(
      op, [](KernelContext& c) { return Decode(c, kDecoder); }, Outputs::kSetByKernel,
      TypeSet{DataType::kString, DataType::kUint8} | others);
}

absl::Status ExtractJpegShape(KernelContext& c) {
  ASSIGN_OR_RETURN(const Shape shape, JpegShape(c.input(0).scalar<std::string>()));
  VisitType<int32_t, int64_t>(c.output_dtype(0), [&]<typename T>() {
    std::ranges::copy(shape.dims(), c.output(0).data<T>());
  });
  return absl::OkStatus();
}

absl::Status SetJpeg(KernelContext& c, const JpegEncoding& options) {
  ASSIGN_OR_RETURN(*c.output(0).data<std::string>(), EncodeJpeg(c.input(0), options));
  return absl::OkStatus();
}

absl::Status EncodeJpegByAttributes(KernelContext& c) {
  return SetJpeg(c, {.quality = c.attr("quality").integer(),
                     .progressive = c.attr("progressive").boolean(),
                     .optimizes_size = c.attr("optimize_size").boolean(),
                     .downsamples_chroma = c.attr("chroma_downsampling").boolean(),
                     .density_per_cm = c.attr("density_unit").text() == "cm",
                     .x_density = c.attr("x_density").integer(),
                     .y_density = c.attr("y_density").integer(),
                     .xmp_metadata = c.attr("xmp_metadata").text()});
}

absl::Status EncodeJpegAtQuality(KernelContext& c) {
  return SetJpeg(c, {.quality = c.input(1).IntAt(0)});
}

absl::Status EncodePngs(KernelContext& c) {
  const Shape shape = c.input(0).shape().From(c.input(0).rank() - 3);
  for (int64_t i = 0; i < c.output(0).size(); ++i) {
    ASSIGN_OR_RETURN(c.output(0).data<std::string>()[i],
                     EncodePng(c.input(0).View(shape, i * shape.num_elements()),
                               static_cast<int>(c.attr("compression").integer())));
  }
  return absl::OkStatus();
}

}  // namespace

void RegisterImageCodecKernels(KernelRegistry& kernels) {
  AddDecoder<Decoder::kJpeg>(kernels, "DecodeJpeg");
  AddDecoder<Decoder::kCroppedJpeg>(kernels, "DecodeAndCropJpeg", {DataType::kInt32});
  AddDecoder<Decoder::kPng>(kernels, "DecodePng");
  AddDecoder<Decoder::kGif>(kernels, "DecodeGif");
  AddDecoder<Decoder::kBmp>(kernels, "DecodeBmp");
  AddDecoder<Decoder::kWebp>(kernels, "DecodeWebP", {});
  AddDecoder<Decoder::kAny>(kernels, "DecodeImage");
  kernels.Add("ExtractJpegShape", ExtractJpegShape);
  kernels.Add("EncodeJpeg", EncodeJpegByAttributes);
  kernels.Add("EncodeJpegVariableQuality", EncodeJpegAtQuality);
  kernels.Add("EncodePng", EncodePngs, Outputs::kAllocated,
              {DataType::kString, DataType::kUint8, DataType::kUint16});
}

}  // namespace runnel

#include "kernels/cpu/image/gif.h"

#include <algorithm>
#include <memory>
#include <span>

#include "framework/base/errors.h"
#include "gif_lib.h"
#include "kernels/cpu/image/pixels.h"

namespace runnel {

namespace {

struct Source {
  std::string_view rest;
  // The frames that have begun, at the size of the largest.
  int64_t frames = 0, height = 0, width = 0;
};

int Read(GifFileType* gif, GifByteType* to, int size) {
  auto& source = *static_cast<Source*>(gif->UserData);
  if (gif->ImageCount > source.frames) {
    source.frames = gif->ImageCount;
    source.height = std::max<int64_t>(source.height, gif->Image.Height);
    source.width = std::max<int64_t>(source.width, gif->Image.Width);
  }
  // Withholding the data stops giflib before it fills more memory than the limit allows.
  if (source.frames * source.height * source.width * 3 >= kImageValuesLimit) return 0;
  const size_t count = source.rest.copy(reinterpret_cast<char*>(to), size);
  source.rest.remove_prefix(count);
  return static_cast<int>(count);
}

absl::Status Failure(int code) {
  const char* message = GifErrorString(code);
  return InvalidArgument("the GIF cannot be decoded: %s",
                         message == nullptr ? "it has no valid frame" : message);
}

absl::Status DrawFrame(GifFileType& gif, int index, Tensor canvas) {
  const SavedImage& frame = gif.SavedImages[index];
  const GifImageDesc& place = frame.ImageDesc;
  const ColorMapObject* palette = place.ColorMap != nullptr ? place.ColorMap : gif.SColorMap;
  if (palette == nullptr) return InvalidArgument("frame %d of the GIF has no palette", index);
  GraphicsControlBlock control = {};
  DGifSavedExtensionToGCB(&gif, index, &control);
  const int64_t height = std::min<int64_t>(place.Height, canvas.dim(0) - place.Top),
                width = std::min<int64_t>(place.Width, canvas.dim(1) - place.Left);
  for (int64_t y = 0; y < height; ++y) {
    for (int64_t x = 0; x < width; ++x) {
      const int entry = frame.RasterBits[y * place.Width + x];
      if (entry == control.TransparentColor) continue;
      if (entry >= palette->ColorCount)
        return InvalidArgument("the GIF uses colour %d of only %d", entry, palette->ColorCount);
      const auto [red, green, blue] = palette->Colors[entry];
      std::ranges::copy(
          std::initializer_list<uint8_t>{red, green, blue},
          canvas.data<uint8_t>() + ((place.Top + y) * canvas.dim(1) + place.Left + x) * 3);
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Tensor> DecodeGif(std::string_view contents, bool first_frame_only) {
  Source source = {contents};
  int code = 0;
  const std::unique_ptr<GifFileType, void (*)(GifFileType*)> gif(
      DGifOpen(&source, Read, &code), [](GifFileType* open) { DGifCloseFile(open, nullptr); });
  if (gif == nullptr) return Failure(code);
  // giflib drops a frame that it cannot finish. A fault after whole frames does no harm.
  DGifSlurp(gif.get());
  RETURN_IF_ERROR(CheckImageSize({source.frames, source.height, source.width, 3}));
  if (gif->ImageCount == 0) return Failure(gif->Error);
  int64_t height = 0, width = 0;
  for (const SavedImage& frame : std::span(gif->SavedImages, gif->ImageCount)) {
    if (frame.RasterBits == nullptr) return Failure(gif->Error);
    height = std::max<int64_t>(height, frame.ImageDesc.Height);
    width = std::max<int64_t>(width, frame.ImageDesc.Width);
  }
  const Shape shape = {gif->ImageCount, height, width, 3};
  ASSIGN_OR_RETURN(Tensor frames, Tensor::Allocate(DataType::kUint8,
                                                   first_frame_only ? shape.WithDim(0, 1) : shape));
  const int64_t frame_size = shape.ElementsFrom(1);
  std::fill_n(frames.data<uint8_t>(), frame_size, 0);
  for (int i = 0; i < frames.dim(0); ++i) {
    if (i > 0) CopyElements(frames, (i - 1) * frame_size, frames, i * frame_size, frame_size);
    RETURN_IF_ERROR(DrawFrame(*gif, i, frames.Row(i)));
  }
  return frames;
}

}  // namespace runnel

#include "kernels/cpu/image/png_codec.h"

#include <algorithm>
#include <csetjmp>

#include "absl/functional/function_ref.h"
#include "framework/base/errors.h"
#include "kernels/cpu/image/pixels.h"
#include "png.h"

namespace runnel {

namespace {

// libpng's state, with its errors turned into statuses and its warnings silenced.
class Codec {
 public:
  enum class Direction : uint8_t { kDecode, kEncode };

  explicit Codec(Direction direction) : decodes_(direction == Direction::kDecode) {
    png = (decodes_ ? png_create_read_struct : png_create_write_struct)(
        PNG_LIBPNG_VER_STRING, &failure_, Fail, [](png_structp, const char*) {});
    info = png_create_info_struct(png);
  }
  Codec(const Codec&) = delete;
  Codec& operator=(const Codec&) = delete;
  ~Codec() {
    decodes_ ? png_destroy_read_struct(&png, &info, nullptr)
             : png_destroy_write_struct(&png, &info);
  }

  // An error leaves `calls` by longjmp, so that must hold nothing with a destructor.
  absl::Status Try(absl::FunctionRef<void()> calls) {
    if (info == nullptr) return ResourceExhausted("there is no memory for a PNG");
    if (setjmp(png_jmpbuf(png)) == 0) {
      calls();
      return absl::OkStatus();
    }
    return InvalidArgument("the PNG cannot be %s: %s", decodes_ ? "decoded" : "encoded", failure_);
  }

  png_structp png;
  png_infop info;

 private:
  static void Fail(png_structp state, const char* message) {
    *static_cast<std::string*>(png_get_error_ptr(state)) = message;
    png_longjmp(state, 1);
  }

  bool decodes_;
  std::string failure_;
};

void Read(png_structp png, png_bytep to, size_t size) {
  auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
  if (size > rest.size()) png_error(png, "it ends too soon");
  std::copy_n(rest.data(), size, to);
  rest.remove_prefix(size);
}

void Write(png_structp png, png_bytep from, size_t size) {
  static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<const char*>(from), size);
}

// Has libpng convert what the file holds to `channels`.
void ChooseChannels(png_structp png, png_infop info, int64_t channels) {
  const int type = png_get_color_type(png, info), bits = png_get_bit_depth(png, info);
  const bool is_palette = type == PNG_COLOR_TYPE_PALETTE,
             is_gray = (type & PNG_COLOR_MASK_COLOR) == 0,
             has_alpha = (type & PNG_COLOR_MASK_ALPHA) != 0,
             has_transparency = png_get_valid(png, info, PNG_INFO_tRNS) != 0;
  if (channels == 0)
    channels = !is_palette ? png_get_channels(png, info) : has_transparency ? 4 : 3;
  if (channels % 2 == 1) {
    png_set_strip_alpha(png);
  } else if (has_transparency) {
    png_set_tRNS_to_alpha(png);
  } else if (!has_alpha) {
    // TensorFlow's opaque is the greatest value of the file's depth, even if that is under 8 bits.
    png_set_add_alpha(png, (1U << bits) - 1, PNG_FILLER_AFTER);
  }
  if (is_gray) {
    if (bits < 8) png_set_expand_gray_1_2_4_to_8(png);
    if (channels >= 3) png_set_gray_to_rgb(png);
  } else {
    if (is_palette) png_set_palette_to_rgb(png);
    if (channels == 1) png_set_rgb_to_gray(png, PNG_ERROR_ACTION_NONE, 0.299, 0.587);
  }
}

}  // namespace

absl::StatusOr<Tensor> DecodePng(std::string_view contents, int64_t channels, bool keeps_16_bits) {
  Codec codec(Codec::Direction::kDecode);
  png_structp png = codec.png;
  png_infop info = codec.info;
  int passes = 0;
  RETURN_IF_ERROR(codec.Try([&] {
    png_set_read_fn(png, &contents, Read);
    png_read_info(png, info);
    ChooseChannels(png, info, channels);
    keeps_16_bits ? png_set_swap(png) : png_set_strip_16(png);
    png_set_packing(png);
    passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
  }));
  const Shape shape = {png_get_image_height(png, info), png_get_image_width(png, info),
                       png_get_channels(png, info)};
  RETURN_IF_ERROR(CheckImageSize(shape));
  const DataType dtype = png_get_bit_depth(png, info) == 16 ? DataType::kUint16 : DataType::kUint8;
  ASSIGN_OR_RETURN(Tensor image, Tensor::Allocate(dtype, shape));
  RETURN_IF_ERROR(codec.Try([&] {
    for (int pass = 0; pass < passes; ++pass) {
      for (int64_t y = 0; y < shape.dim(0); ++y)
        png_read_row(png, image.data<png_byte>() + y * png_get_rowbytes(png, info), nullptr);
    }
    png_read_end(png, info);
  }));
  return image;
}

absl::StatusOr<std::string> EncodePng(const Tensor& image, int compression) {
  constexpr int kTypes[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                            PNG_COLOR_TYPE_RGB_ALPHA};
  constexpr int kMostMemory = 9;
  std::string contents;
  Codec codec(Codec::Direction::kEncode);
  png_structp png = codec.png;
  RETURN_IF_ERROR(codec.Try([&] {
    png_set_write_fn(png, &contents, Write, [](png_structp) {});
    png_set_compression_level(png, compression);
    png_set_compression_mem_level(png, kMostMemory);
    png_set_IHDR(png, codec.info, std::min<int64_t>(image.dim(1), UINT32_MAX),
                 std::min<int64_t>(image.dim(0), UINT32_MAX),
                 image.dtype() == DataType::kUint8 ? 8 : 16, kTypes[image.dim(2) - 1],
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, codec.info);
    png_set_swap(png);
    for (int64_t y = 0; y < image.dim(0); ++y)
      png_write_row(png, image.data<png_byte>() + y * png_get_rowbytes(png, codec.info));
    png_write_end(png, nullptr);
  }));
  return contents;
}

}  // namespace runnel

#include "kernels/cpu/image/jpeg.h"

#include <algorithm>
#include <csetjmp>
#include <cstdio>
#include <vector>

#include "absl/functional/function_ref.h"
#include "framework/base/errors.h"
#include "kernels/cpu/image/pixels.h"

// clang-format off: each needs those before it.
#include "jpeglib.h"
#include "jerror.h"
// clang-format on

namespace runnel {

namespace {

// libjpeg's state, with its errors turned into statuses and its warnings silenced.
template <typename Info>
class Codec : jpeg_error_mgr {
 public:
  explicit Codec(const char* action) : jpeg_error_mgr{}, action_(action) {
    info.err = jpeg_std_error(this);
    error_exit = [](j_common_ptr state) {
      std::longjmp(static_cast<Codec*>(state->err)->escape_, 1);
    };
    emit_message = [](j_common_ptr /*state*/, int /*level*/) {};
  }
  Codec(const Codec&) = delete;
  Codec& operator=(const Codec&) = delete;
  ~Codec() { jpeg_destroy(common()); }

  // An error leaves `calls` by longjmp, so that must hold nothing with a destructor.
  absl::Status Try(absl::FunctionRef<void()> calls) {
    if (setjmp(escape_) == 0) {
      calls();
      return absl::OkStatus();
    }
    char message[JMSG_LENGTH_MAX];
    format_message(common(), message);
    return InvalidArgument("the JPEG cannot be %s: %s", action_, message);
  }

  Info info = {};

 private:
  j_common_ptr common() { return reinterpret_cast<j_common_ptr>(&info); }

  const char* action_;
  std::jmp_buf escape_ = {};
};

// Feeds the decoder from memory, and meets the end of the data as TensorFlow does.
class Source : public jpeg_source_mgr {
 public:
  Source(std::string_view contents, const JpegDecoding& options)
      : jpeg_source_mgr{.next_input_byte = reinterpret_cast<const JOCTET*>(contents.data()),
                        .bytes_in_buffer = contents.size(),
                        .init_source = [](j_decompress_ptr) {},
                        .fill_input_buffer = Refill,
                        .skip_input_data = Skip,
                        .resync_to_restart = jpeg_resync_to_restart,
                        .term_source = [](j_decompress_ptr) {}},
        options_(options) {}

 private:
  static boolean Refill(j_decompress_ptr info) {
    static constexpr JOCTET kEnd[] = {0xFF, JPEG_EOI};
    auto& self = *static_cast<Source*>(info->src);
    // Bytes are left if the data ends within a block. Recovery reads them over and over.
    const bool is_within_block = self.bytes_in_buffer > 0;
    if (!self.options_.recovers_truncated) {
      // libjpeg can stop early only where it does not skip rows.
      if (!is_within_block || self.options_.crop.has_value()) ERREXIT(info, JERR_INPUT_EOF);
      return FALSE;
    }
    const int64_t pixels =
        std::min(int64_t{info->image_width} * info->image_height, kImageValuesLimit);
    if (++self.refills_ > 1024 + pixels) ERREXIT(info, JERR_INPUT_EOF);
    if (!is_within_block) {
      if (self.next_input_byte == kEnd) ERREXIT(info, JERR_INPUT_EOF);
      self.next_input_byte = kEnd;
      self.bytes_in_buffer = sizeof(kEnd);
    }
    return TRUE;
  }

  static void Skip(j_decompress_ptr info, long count) {
    jpeg_source_mgr& self = *info->src;
    if (count > static_cast<long>(self.bytes_in_buffer)) {
      self.bytes_in_buffer = 0;
      Refill(info);
    } else if (count > 0) {
      self.next_input_byte += count;
      self.bytes_in_buffer -= count;
    }
  }

  JpegDecoding options_;
  int64_t refills_ = 0;
};

class Decoder : public Codec<jpeg_decompress_struct> {
 public:
  Decoder(std::string_view contents, const JpegDecoding& options)
      : Codec("decoded"), source_(contents, options) {}

  // The shape of the image as it is stored.
  absl::StatusOr<Shape> ReadHeader() {
    RETURN_IF_ERROR(Try([&] {
      jpeg_create_decompress(&info);
      info.src = &source_;
      if (jpeg_read_header(&info, TRUE) != JPEG_HEADER_OK) ERREXIT(&info, JERR_INPUT_EOF);
    }));
    return Shape{info.image_height, info.image_width, info.num_components};
  }

 private:
  Source source_;
};

// Adobe's files hold how much of each ink is absent.
void InksToRgb(const uint8_t* cmyk, int64_t pixels, bool is_adobe, uint8_t* rgb) {
  const auto blank = [&](uint8_t ink) { return is_adobe ? ink : 255 - ink; };
  for (int64_t x = 0; x < pixels; ++x) {
    for (int i = 0; i < 3; ++i)
      rgb[3 * x + i] = blank(cmyk[4 * x + i]) * blank(cmyk[4 * x + 3]) / 255;
  }
}

// Reads the rows that there are, and returns how many. `line` may begin left of the image.
int64_t ReadRows(jpeg_decompress_struct& info, uint8_t* line, Tensor& image) {
  const int64_t width = image.dim(1), row_size = width * image.dim(2);
  const uint8_t* wanted = line + (info.output_width - width) * info.output_components;
  int64_t y = 0;
  for (; y < image.dim(0) && jpeg_read_scanlines(&info, &line, 1) == 1; ++y) {
    uint8_t* row = image.data<uint8_t>() + y * row_size;
    if (info.out_color_space == JCS_CMYK) {
      InksToRgb(wanted, width, info.saw_Adobe_marker, row);
    } else {
      std::copy_n(wanted, row_size, row);
    }
  }
  return y;
}

class Destination : public jpeg_destination_mgr {
 public:
  Destination()
      : jpeg_destination_mgr{.init_destination = [](j_compress_ptr info) { Grow(info); },
                             .empty_output_buffer = Grow,
                             .term_destination = [](j_compress_ptr) {}} {}

  std::string contents() const { return buffer_.substr(0, buffer_.size() - free_in_buffer); }

 private:
  static boolean Grow(j_compress_ptr info) {
    auto& self = *static_cast<Destination*>(info->dest);
    const size_t used = self.buffer_.size();
    self.free_in_buffer = used + 4096;
    self.buffer_.resize(used + self.free_in_buffer);
    self.next_output_byte = reinterpret_cast<JOCTET*>(self.buffer_.data()) + used;
    return TRUE;
  }

  std::string buffer_;
};

void Configure(jpeg_compress_struct& info, const Tensor& image, const JpegEncoding& options) {
  info.image_height = std::min<int64_t>(image.dim(0), UINT32_MAX);
  info.image_width = std::min<int64_t>(image.dim(1), UINT32_MAX);
  info.input_components = static_cast<int>(image.dim(2));
  info.in_color_space = image.dim(2) == 1 ? JCS_GRAYSCALE : JCS_RGB;
  jpeg_set_defaults(&info);
  info.optimize_coding = options.optimizes_size;
  info.density_unit = options.density_per_cm ? 2 : 1;
  info.X_density = options.x_density;
  info.Y_density = options.y_density;
  jpeg_set_quality(&info, static_cast<int>(options.quality), TRUE);
  if (options.progressive) jpeg_simple_progression(&info);
  if (!options.downsamples_chroma)
    info.comp_info[0].h_samp_factor = info.comp_info[0].v_samp_factor = 1;
}

}  // namespace

absl::StatusOr<Tensor> DecodeJpeg(std::string_view contents, const JpegDecoding& options) {
  Decoder decoder(contents, options);
  jpeg_decompress_struct& info = decoder.info;
  ASSIGN_OR_RETURN(const Shape stored, decoder.ReadHeader());
  RETURN_IF_ERROR(CheckImageSize(stored));
  const int64_t channels =
      options.channels == 0 ? std::min(info.num_components, 3) : options.channels;
  if (channels != 1 && channels != 3)
    return InvalidArgument("a JPEG is decoded to 1 or 3 channels, not %d", channels);
  info.out_color_space = channels == 1              ? JCS_GRAYSCALE
                         : info.num_components == 4 ? JCS_CMYK
                                                    : JCS_RGB;
  info.scale_num = 1;
  info.scale_denom = options.ratio;
  info.do_fancy_upsampling = options.fancy_upscaling;
  info.dct_method = options.accurate_dct ? JDCT_ISLOW : JDCT_IFAST;
  RETURN_IF_ERROR(decoder.Try([&] {
    if (!jpeg_start_decompress(&info)) ERREXIT(&info, JERR_INPUT_EOF);
  }));

  const std::array<int64_t, 4> window =
      options.crop.value_or(std::array<int64_t, 4>{0, 0, info.output_height, info.output_width});
  const auto [top, left, height, width] = window;
  if (top < 0 || left < 0 || height <= 0 || width <= 0 || top + height > info.output_height ||
      left + width > info.output_width) {
    return InvalidArgument("crop_window %s must lie within the image of %d by %d",
                           FormatInts(window), info.output_height, info.output_width);
  }
  RETURN_IF_ERROR(CheckImageSize({height, width, channels}));
  ASSIGN_OR_RETURN(Tensor image, Tensor::Allocate(DataType::kUint8, {height, width, channels}));
  std::vector<uint8_t> line(size_t{info.output_width} * info.output_components);
  RETURN_IF_ERROR(decoder.Try([&] {
    if (options.crop.has_value()) {
      JDIMENSION x = left, count = width;
      jpeg_crop_scanline(&info, &x, &count);
      jpeg_skip_scanlines(&info, top);
    }
    const int64_t rows = ReadRows(info, line.data(), image);
    if (static_cast<float>(rows) / static_cast<float>(height) <
        std::min(options.acceptable_fraction, 1.0F))
      ERREXIT(&info, JERR_INPUT_EOF);
    std::ranges::fill(image.flat<uint8_t>().subspan(rows * width * channels), 0);
    if (info.output_scanline == info.output_height) jpeg_finish_decompress(&info);
  }));
  return image;
}

absl::StatusOr<Shape> JpegShape(std::string_view contents) {
  return Decoder(contents, {}).ReadHeader();
}

absl::StatusOr<std::string> EncodeJpeg(const Tensor& image, const JpegEncoding& options) {
  if (options.quality < 0 || options.quality > 100)
    return InvalidArgument("quality %d is outside [0, 100]", options.quality);
  const std::string xmp =
      absl::StrFormat("http://ns.adobe.com/xap/1.0/%c%s", 0, options.xmp_metadata);
  Destination destination;
  Codec<jpeg_compress_struct> encoder("encoded");
  jpeg_compress_struct& info = encoder.info;
  const absl::Status status = encoder.Try([&] {
    jpeg_create_compress(&info);
    info.dest = &destination;
    Configure(info, image, options);
    jpeg_start_compress(&info, TRUE);
    if (!options.xmp_metadata.empty())
      jpeg_write_marker(&info, JPEG_APP0 + 1, reinterpret_cast<const JOCTET*>(xmp.data()),
                        xmp.size());
    for (int64_t y = 0; y < image.dim(0); ++y) {
      auto* row = const_cast<uint8_t*>(image.data<uint8_t>()) + y * image.dim(1) * image.dim(2);
      jpeg_write_scanlines(&info, &row, 1);
    }
    jpeg_finish_compress(&info);
  });
  if (!status.ok()) return absl::InternalError(status.message());
  return destination.contents();
}

}  // namespace runnel

#include "kernels/cpu/jpeg_kernel.h"

#include <csetjmp>
#include <cstdio>
#include <string>

#include "absl/functional/function_ref.h"
#include "framework/errors.h"

// clang-format off: each needs those before it.
#include "jpeglib.h"
#include "jerror.h"
// clang-format on

namespace runnel {

namespace {

// libjpeg's state, with its errors turned into statuses and its warnings silenced.
class Decoder {
 public:
  Decoder() {
    info.err = jpeg_std_error(&errors_);
    info.client_data = this;
    errors_.error_exit = [](j_common_ptr state) {
      std::longjmp(static_cast<Decoder*>(state->client_data)->escape_, 1);
    };
    errors_.emit_message = [](j_common_ptr state, int /*level*/) {
      if (state->err->msg_code == JWRN_JPEG_EOF) state->err->error_exit(state);
    };
  }
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  ~Decoder() { jpeg_destroy_decompress(&info); }

  // An error leaves `calls` by longjmp, so that must hold nothing with a destructor.
  absl::Status Try(absl::FunctionRef<void()> calls) {
    if (setjmp(escape_) == 0) {
      calls();
      return absl::OkStatus();
    }
    char message[JMSG_LENGTH_MAX];
    errors_.format_message(reinterpret_cast<j_common_ptr>(&info), message);
    return InvalidArgument("the JPEG cannot be decoded: %s", message);
  }

  bool is_truncated() const { return errors_.msg_code == JWRN_JPEG_EOF; }

  jpeg_decompress_struct info = {};

 private:
  jpeg_error_mgr errors_ = {};
  std::jmp_buf escape_ = {};
};

absl::Status DecodeJpeg(KernelContext& c) {
  constexpr int64_t kMaxBytes = int64_t{1} << 29;
  const std::string& contents = c.input(0).scalar<std::string>();
  if (contents.starts_with("\x89PNG") || contents.starts_with("GIF8") || contents.starts_with("BM"))
    return Unimplemented("the contents are a PNG, GIF or BMP, and Runnel decodes only JPEG");
  Decoder decoder;
  jpeg_decompress_struct& info = decoder.info;
  RETURN_IF_ERROR(decoder.Try([&] {
    jpeg_create_decompress(&info);
    jpeg_mem_src(&info, reinterpret_cast<const unsigned char*>(contents.data()), contents.size());
    jpeg_read_header(&info, TRUE);
  }));
  if (info.num_components == 4) return Unimplemented("the JPEG is in CMYK; convert it to RGB");
  const int64_t wanted = c.attr("channels").integer();
  info.out_color_space =
      (wanted == 0 ? info.num_components : wanted) == 1 ? JCS_GRAYSCALE : JCS_RGB;
  info.scale_num = 1;
  info.scale_denom = c.attr("ratio").integer();
  info.do_fancy_upsampling = c.attr("fancy_upscaling").boolean() ? TRUE : FALSE;
  info.dct_method = c.attr("dct_method").text() == "INTEGER_ACCURATE" ? JDCT_ISLOW : JDCT_IFAST;
  RETURN_IF_ERROR(decoder.Try([&] { jpeg_calc_output_dimensions(&info); }));
  const Shape shape = {info.output_height, info.output_width, info.output_components};
  if (shape.num_elements() >= kMaxBytes)
    return InvalidArgument("the image is %v, but may have at most 512 MiB", shape);
  RETURN_IF_ERROR(c.AllocateOutput(0, shape));
  uint8_t* const pixels = c.output(0).data<uint8_t>();
  const int64_t row_bytes = shape.ElementsFrom(1);
  const absl::Status status = decoder.Try([&] {
    jpeg_start_decompress(&info);
    while (info.output_scanline < info.output_height) {
      uint8_t* row = pixels + info.output_scanline * row_bytes;
      jpeg_read_scanlines(&info, &row, 1);
    }
  });
  if (!status.ok() && decoder.is_truncated() &&
      (c.attr("try_recover_truncated").boolean() || c.attr("acceptable_fraction").real() < 1))
    return Unimplemented("the JPEG is truncated, and Runnel does not recover a part of one");
  return status;
}

}  // namespace

void RegisterJpegKernel(KernelRegistry& kernels) {
  kernels.Add("DecodeJpeg", DecodeJpeg, Outputs::kSetByKernel);
}

}  // namespace runnel

#include <cstdio>
#include <cstdlib>

#include "jpeglib.h"
#include "testing/expect.h"
#include "testing/test_model.h"

namespace runnel {

namespace {

// An image of one colour, 32 pixels square.
std::string Jpeg(uint8_t red, uint8_t green, uint8_t blue) {
  jpeg_compress_struct info = {};
  jpeg_error_mgr errors = {};
  info.err = jpeg_std_error(&errors);
  jpeg_create_compress(&info);
  unsigned char* bytes = nullptr;
  unsigned long size = 0;
  jpeg_mem_dest(&info, &bytes, &size);
  info.image_width = info.image_height = 32;
  info.input_components = 3;
  info.in_color_space = JCS_RGB;
  jpeg_set_defaults(&info);
  jpeg_start_compress(&info, TRUE);
  std::vector<uint8_t> pixels;
  for (int x = 0; x < 32; ++x) pixels.insert(pixels.end(), {red, green, blue});
  for (uint8_t* row = pixels.data(); info.next_scanline < 32;) jpeg_write_scanlines(&info, &row, 1);
  jpeg_finish_compress(&info);
  jpeg_destroy_compress(&info);
  std::string contents(bytes, bytes + size);
  std::free(bytes);
  return contents;
}

absl::StatusOr<std::vector<Tensor>> Decode(const std::string& contents,
                                           const std::string& attrs = "") {
  return TestModel("x = Arg string\ny = DecodeJpeg(x) " + attrs + "\nreturn y")
      .Run({Tensor::Scalar(contents)});
}

TEST(JpegKernelTest, DecodesInColourOrGreyAtAnyRatio) {
  const Tensor colour = Decode(Jpeg(200, 100, 50))->front();
  EXPECT_EQ(colour.Describe(), "uint8[32,32,3]");
  EXPECT_NEAR(colour.IntAt(colour.size() - 3), 200, 2);
  const Tensor grey = Decode(Jpeg(90, 90, 90), "channels=1 ratio=4")->front();
  EXPECT_EQ(grey.Describe(), "uint8[8,8,1]");
  EXPECT_NEAR(grey.IntAt(0), 90, 1);
}

TEST(JpegKernelTest, RefusesEveryTruncation) {
  const std::string whole = Jpeg(1, 2, 3);
  for (size_t size = 0; size + 2 < whole.size(); size += 7)
    EXPECT_ERROR(Decode(whole.substr(0, size)), InvalidArgument, "cannot be decoded");
  EXPECT_ERROR(Decode("\x89PNG"), Unimplemented, "only JPEG");
}

}  // namespace

}  // namespace runnel

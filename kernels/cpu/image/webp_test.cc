#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "testing/expect.h"
#include "testing/graph_text.h"
#include "testing/test_model.h"
#include "webp/encode.h"

namespace runnel {
namespace {

std::string Decode(std::string_view op, const std::string& contents, std::string_view attrs = "") {
  TestModel model(absl::StrCat("x = Arg string\ny = ", op, "(x) ", attrs, "\nreturn y"));
  const absl::StatusOr<std::vector<Tensor>> outputs = model.Run({Tensor::Scalar(contents)});
  return outputs.ok() ? PrintTensor(outputs->front()) : outputs.status().ToString();
}

// A lossless image of one pixel, which has 3 or 4 channels.
std::string Still(const std::vector<uint8_t>& pixel) {
  uint8_t* bytes = nullptr;
  const auto encode = pixel.size() == 4 ? WebPEncodeLosslessRGBA : WebPEncodeLosslessRGB;
  const size_t size = encode(pixel.data(), 1, 1, static_cast<int>(pixel.size()), &bytes);
  std::string file(bytes, bytes + size);
  WebPFree(bytes);
  return file;
}

std::string LittleEndian(size_t value, int bytes) {
  std::string text;
  for (int i = 0; i < bytes; ++i) text += static_cast<char>(value >> (8 * i));
  return text;
}

std::string Chunk(std::string_view name, const std::string& contents) {
  return absl::StrCat(name, LittleEndian(contents.size(), 4), contents);
}

// A frame for each pixel, in the corner of a square canvas.
std::string Animation(const std::vector<std::vector<uint8_t>>& pixels, size_t side = 1) {
  constexpr size_t kAnimated = 0x02, kHasAlpha = 0x10, kReplacesCanvas = 0x02, kFileHeader = 12;
  std::string chunks =
      Chunk("VP8X", LittleEndian(kAnimated | (pixels[0].size() == 4 ? kHasAlpha : 0), 4) +
                        LittleEndian(side - 1, 3) + LittleEndian(side - 1, 3)) +
      Chunk("ANIM", std::string(6, 0));
  for (const std::vector<uint8_t>& pixel : pixels) {
    chunks += Chunk("ANMF", std::string(15, 0) + LittleEndian(kReplacesCanvas, 1) +
                                Still(pixel).substr(kFileHeader));
  }
  return Chunk("RIFF", "WEBP" + chunks);
}

TEST(WebpTest, AStillImageIsOneFrameWithItsOwnChannels) {
  EXPECT_EQ(Decode("DecodeWebP", Still({7, 8, 9})), "uint8[1,1,1,3]{7 8 9}");
  EXPECT_EQ(Decode("DecodeWebP", Still({7, 8, 9, 10}), "channels=4"), "uint8[1,1,1,4]{7 8 9 10}");
  EXPECT_EQ(Decode("DecodeImage", Still({7, 8, 9})), "uint8[1,1,1,3]{7 8 9}");
  EXPECT_EQ(Decode("DecodeImage", Still({7, 8, 9}), "expand_animations=false"),
            "uint8[1,1,3]{7 8 9}");
  EXPECT_ERROR(Decode("DecodeWebP", Still({7, 8, 9}), "channels=4"), InvalidArgument,
               "has 3 channels");
  EXPECT_ERROR(Decode("DecodeImage", Still({7, 8, 9}), "dtype=float32"), InvalidArgument, "uint8");
  EXPECT_ERROR(Decode("DecodePng", Still({7, 8, 9})), InvalidArgument, "use DecodeImage");
}

TEST(WebpTest, AnAnimationHasAllItsFramesOrTheFirst) {
  EXPECT_EQ(Decode("DecodeWebP", Animation({{1, 2, 3}, {4, 5, 6}})), "uint8[2,1,1,3]{1 2 3 4 5 6}");
  const std::string translucent = Animation({{1, 2, 3, 4}, {5, 6, 7, 8}});
  EXPECT_EQ(Decode("DecodeImage", translucent), "uint8[2,1,1,4]{1 2 3 4 5 6 7 8}");
  EXPECT_EQ(Decode("DecodeImage", translucent, "expand_animations=false"), "uint8[1,1,4]{1 2 3 4}");
}

TEST(WebpTest, RefusesAFileThatIsCutShortOrClaimsTooMuch) {
  for (const std::string& file : {Still({7, 8, 9}), Animation({{1, 2, 3}, {4, 5, 6}})}) {
    // The last byte may be padding.
    for (size_t size = 0; size + 1 < file.size(); ++size)
      EXPECT_ERROR(Decode("DecodeImage", file.substr(0, size)), InvalidArgument,
                   "cannot be decoded");
  }
  EXPECT_ERROR(Decode("DecodeWebP", Animation({{1, 2, 3}}, 20000)), InvalidArgument, "2^29");
}

}  // namespace
}  // namespace runnel

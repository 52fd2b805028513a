#include <algorithm>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "testing/call_op.h"
#include "testing/expect.h"
#include "testing/graph_text.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

absl::StatusOr<Tensor> Apply(std::string_view op, const Tensor& x, std::string_view attrs = "") {
  TestModel model(absl::StrCat("x = Arg ", x.dtype(), "\ny = ", op, "(x) ", attrs, "\nreturn y"));
  const absl::StatusOr<std::vector<Tensor>> outputs = model.Run({x});
  if (!outputs.ok()) return outputs.status();
  return outputs->front();
}

std::string FromHex(std::string_view digits) {
  std::string bytes;
  EXPECT_TRUE(absl::HexStringToBytes(digits, &bytes));
  return bytes;
}

// An image of one colour, 32 pixels square.
Tensor Swatch(uint8_t red, uint8_t green, uint8_t blue) {
  Tensor image = ParseTensor("uint8[32,32,3]");
  for (int64_t i = 0; i < image.size(); i += 3)
    std::ranges::copy(std::initializer_list{red, green, blue}, image.data<uint8_t>() + i);
  return image;
}

TEST(CodecTest, DecodesJpegInColourOrGreyAtAnyRatio) {
  const Tensor colour = *Apply("DecodeJpeg", *Apply("EncodeJpeg", Swatch(200, 100, 50)));
  EXPECT_EQ(colour.Describe(), "uint8[32,32,3]");
  EXPECT_NEAR(colour.IntAt(colour.size() - 3), 200, 2);
  const Tensor grey =
      *Apply("DecodeJpeg", *Apply("EncodeJpeg", Swatch(90, 90, 90)), "channels=1 ratio=4");
  EXPECT_EQ(grey.Describe(), "uint8[8,8,1]");
  EXPECT_NEAR(grey.IntAt(0), 90, 1);
}

TEST(CodecTest, RefusesEveryTruncation) {
  for (const char* encoder : {"EncodeJpeg", "EncodePng"}) {
    const std::string whole = Apply(encoder, Swatch(1, 2, 3))->scalar<std::string>();
    for (size_t size = 0; size + 2 < whole.size(); size += 7) {
      EXPECT_ERROR(Apply("DecodeJpeg", Tensor::Scalar(whole.substr(0, size))), InvalidArgument,
                   "cannot be decoded");
    }
  }
}

TEST(CodecTest, PngLosesNothing) {
  std::mt19937 random(1);
  for (const DataType dtype : {DataType::kUint8, DataType::kUint16}) {
    for (const int64_t channels : {1, 2, 3, 4}) {
      Tensor image = Tensor::Allocate(dtype, {5, 7, channels}).value();
      std::generate_n(image.data<uint8_t>(), image.byte_size(), std::ref(random));
      const Tensor decoded =
          *Apply("DecodePng", *Apply("EncodePng", image), absl::StrCat("dtype=", dtype));
      EXPECT_EQ(Difference(decoded, image), "");
    }
  }
}

TEST(CodecTest, GivesAGifAnAxisOfFrames) {
  // One pixel, in the first colour of a palette of two.
  constexpr char kGif[] = "GIF87a\1\0\1\0\x80\0\0\7\10\11\0\0\0,\0\0\0\0\1\0\1\0\0\2\2\x44\1\0;";
  const Tensor contents = Tensor::Scalar(std::string(kGif, sizeof(kGif) - 1));
  EXPECT_EQ(PrintTensor(*Apply("DecodeImage", contents)), "uint8[1,1,1,3]{7 8 9}");
  EXPECT_EQ(PrintTensor(*Apply("DecodeImage", contents, "expand_animations=false")),
            "uint8[1,1,3]{7 8 9}");
}

TEST(CodecTest, ATruncatedGifKeepsItsWholeFrames) {
  const std::string header = FromHex("47494638396101000100800000070809000000"),
                    frame = FromHex("2c0000000001000100000202440100");
  for (size_t size = 0; size < frame.size(); ++size) {
    const std::string part = frame.substr(0, size);
    EXPECT_ERROR(Apply("DecodeGif", Tensor::Scalar(header + part)), InvalidArgument,
                 "cannot be decoded");
    EXPECT_EQ(PrintTensor(Apply("DecodeGif", Tensor::Scalar(header + frame + part)).value()),
              "uint8[1,1,1,3]{7 8 9}");
  }
}

TEST(CodecTest, OneChannelOfAPalettePngIsItsBrightness) {
  // Three pixels of two bits each: white, black and red.
  const Tensor contents = Tensor::Scalar(FromHex(
      "89504e470d0a1a0a0000000d4948445200000003000000010203000000668efc2700000009504c5445ffffff"
      "000000ff0000c0c99db00000000a49444154789c63900000001a00192d88f4360000000049454e44ae426082"));
  EXPECT_EQ(PrintTensor(*Apply("DecodePng", contents, "channels=1")), "uint8[1,3,1]{255 0 76}");
  EXPECT_EQ(PrintTensor(*Apply("DecodePng", contents)), "uint8[1,3,3]{255 255 255 0 0 0 255 0 0}");
}

TEST(ResizeTest, AveragesByArea) {
  EXPECT_EQ(CallOp("ResizeArea", {"uint8[1,1,1,1]{7}", "int32[2]{1,2}"}, "align_corners=true"),
            "float32[1,1,2,1]{7 7}");
  EXPECT_EQ(CallOp("ResizeArea", {"uint8[1,1,4,1]{1,3,5,9}", "int32[2]{1,2}"}),
            "float32[1,1,2,1]{2 7}");
  EXPECT_ERROR(CallOp("ResizeBicubic", {"float32[1,1,1,1]", "int32[2]{0,2}"}), InvalidArgument,
               "positive");
}

TEST(CropTest, ExtrapolatesBeyondTheImage) {
  const auto crop = [](const std::string& index) {
    return CallOp("CropAndResize",
                  {"float32[1,1,2,1]{2,4}", "float32[1,4]{0,0.5,0,1.5}", index, "int32[2]{1,3}"},
                  "extrapolation_value=9");
  };
  EXPECT_EQ(crop("int32[1]{0}"), "float32[1,1,3,1]{3 4 9}");
  EXPECT_ERROR(crop("int32[1]{1}"), OutOfRange, "box_ind 1");
}

TEST(DrawingTest, LeavesOutEdgesBeyondTheImage) {
  EXPECT_EQ(CallOp("DrawBoundingBoxes", {"float32[1,3,3,1]", "float32[1,1,4]{0,0.5,9,9}"}),
            "float32[1,3,3,1]{0 1 1 0 1 0 0 1 0}");
}

TEST(SuppressionTest, DropsBoxesThatABetterOneCovers) {
  const auto select = [](const std::string& threshold) {
    return CallOp("NonMaxSuppressionV2", {"float32[3,4]{0,0,1,1, 0,0.1,1,1.1, 5,5,6,6}",
                                          "float32[3]{0.8,0.9,0.1}", "int32[]{3}", threshold});
  };
  EXPECT_EQ(select("float32[]{0.5}"), "int32[2]{1 2}");
  EXPECT_EQ(select("float32[]{0.9}"), "int32[3]{1 0 2}");
  EXPECT_ERROR(select("float32[]{2}"), InvalidArgument, "iou_threshold");
}

// The first lines of the graphs below.
constexpr std::string_view kImages = R"(
  x = Arg float32
  size = Const int32[2]{9,4}
  )";

absl::StatusOr<std::vector<Tensor>> RunOn(std::string_view body, const Tensor& x) {
  return TestModel(absl::StrCat(kImages, body, "\nreturn y")).Run({x});
}

TEST(ImageTest, OpsAgreeWhereTheirDefinitionsMeet) {
  constexpr std::pair<std::string_view, std::string_view> kEquivalences[] = {
      {R"(boxes = Const float32[2,4]{0,0,1,1,0,0,1,1}
          images = Const int32[2]{0,1}
          y = CropAndResize(x, boxes, images, size))",
       "y = ResizeBilinear(x, size) align_corners=true"},
      {R"(flat = Const float32[2,3,3]
          y = Dilation2D(x, flat) strides=[1,2,2,1] rates=[1,1,1,1] padding=SAME)",
       "y = MaxPool(x) ksize=[1,2,3,1] strides=[1,2,2,1] padding=SAME"},
      {"hsv = RGBToHSV(x)\ny = HSVToRGB(hsv)", "turn = Const float32[]{1}\ny = AdjustHue(x, turn)"},
  };
  std::mt19937 random(2);
  for (const auto& [first, second] : kEquivalences) {
    Tensor x = RandomTensor(DataType::kFloat32, {2, 6, 7, 3}, random);
    for (float& value : x.flat<float>()) value = std::abs(value);
    ASSERT_OK(RunOn(first, x));
    EXPECT_EQ(Difference(RunOn(first, x), RunOn(second, x)), "") << first;
  }
}

// An op that is linear, or is so piecewise, has <f(x), f(x)> = <x, gradient of f(x)>.
TEST(ImageTest, GradientsAreAdjoints) {
  constexpr std::string_view kOps[] = {
      "f = ResizeBilinear(x, size)\ny = ResizeBilinearGrad(f, x)",
      "f = ResizeBicubic(x, size)\ny = ResizeBicubicGrad(f, x)",
      R"(f = MaxPool(x) ksize=[1,3,2,1] strides=[1,2,1,1] padding=SAME
         y = MaxPoolGrad(x, f, f) ksize=[1,3,2,1] strides=[1,2,1,1] padding=SAME)",
      R"(f = AvgPool(x) ksize=[1,3,2,1] strides=[1,2,1,1] padding=SAME
         shape = Shape(x)
         y = AvgPoolGrad(shape, f) ksize=[1,3,2,1] strides=[1,2,1,1] padding=SAME)"};
  const auto dot = [](const Tensor& a, const Tensor& b) {
    return std::inner_product(a.data<float>(), a.data<float>() + a.size(), b.data<float>(), 0.0);
  };
  std::mt19937 random(3);
  for (const std::string_view ops : kOps) {
    const Tensor x = RandomTensor(DataType::kFloat32, {2, 6, 7, 3}, random);
    const auto outputs = TestModel(absl::StrCat(kImages, ops, "\nreturn f, y")).Run({x});
    ASSERT_OK(outputs);
    EXPECT_NEAR(dot(outputs->front(), outputs->front()), dot(x, outputs->back()), 1e-3) << ops;
  }
}

}  // namespace

}  // namespace runnel

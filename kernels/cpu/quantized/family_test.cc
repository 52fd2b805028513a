#include <random>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "framework/ops/standard_ops.h"
#include "testing/call_op.h"
#include "testing/expect.h"
#include "testing/test_model.h"

namespace runnel {

// The expected values are TensorFlow's.
namespace {

std::string Number(double value) { return absl::StrCat("float32[]{", value, "}"); }

std::string Bounds(std::string_view role, int least, int most) {
  return absl::StrCat(" ", role, "quantization_min_val=", least, " ", role,
                      "quantization_max_val=", most);
}

// As CallOp, but with the bounds of the result's range too.
std::string Outputs(std::string_view op, const std::vector<std::string>& inputs,
                    std::string_view attrs = "") {
  std::string graph;
  std::vector<std::string> names, results;
  for (const std::string& input : inputs) {
    names.push_back(absl::StrCat("x", names.size()));
    absl::StrAppend(&graph, names.back(), " = Arg ", input.substr(0, input.find('{')), "\n");
  }
  while (results.size() < StandardOps().Find(op)->outputs.size())
    results.push_back(absl::StrCat("y:", results.size()));
  return CallGraph(absl::StrCat(graph, "y = ", op, "(", absl::StrJoin(names, ", "), ") ", attrs,
                                "\nreturn ", absl::StrJoin(results, ", ")),
                   inputs);
}

TEST(QuantizedTest, QuantizesInEachMode) {
  EXPECT_EQ(
      Outputs("QuantizeV2", {"float32[5]{-9,-0.5,0.25,2.5,9}", Number(-1), Number(3)}, "T=quint8"),
      "quint8[5]{0 32 80 223 255} float32[]{-1} float32[]{3}");
  EXPECT_EQ(Outputs("QuantizeV2", {"float32[5]{-9,-0.5,0.25,2.5,9}", Number(-1), Number(3)},
                    "T=qint8 mode=MIN_FIRST"),
            "qint8[5]{-128 -96 -48 95 127} float32[]{-1} float32[]{3}");
  EXPECT_EQ(
      Outputs("QuantizeV2", {"float32[5]{-9,-0.5,0.25,2.5,9}", Number(1), Number(1)}, "T=qint16"),
      "qint16[5]{-32768 -32768 -16384 32767 32767} float32[]{0} float32[]{1}");
  EXPECT_EQ(Outputs("QuantizeV2", {"float32[5]{-9,-0.5,0.25,2.5,9}", Number(-128), Number(127)},
                    "T=qint8 mode=SCALED round_mode=HALF_TO_EVEN"),
            "qint8[5]{-9 0 0 2 9} float32[]{-128} float32[]{127}");
  EXPECT_EQ(
      Outputs("QuantizeV2", {"float32[2,2]{1,1,-2,-2}", "float32[2]{-2,-8}", "float32[2]{1,8}"},
              "T=qint8 mode=SCALED narrow_range=true axis=1"),
      "qint8[2,2]{64 16 -127 -32} float32[2]{-2 -8} float32[2]{2 8}");
}

TEST(QuantizedTest, NarrowsThirtyTwoBits) {
  EXPECT_EQ(Outputs("RequantizationRange",
                    {"qint32[4]{-900000000,-5,70000000,2000000000}", Number(-8), Number(8)}),
            "float32[]{-3.35276} float32[]{7.45058}");
  EXPECT_EQ(Outputs("Requantize",
                    {"qint32[4]{-900000000,-5,70000000,2000000000}", Number(-8), Number(8),
                     Number(-2), Number(6)},
                    "out_type=quint8"),
            "quint8[4]{0 64 72 255} float32[]{-2} float32[]{6}");
  EXPECT_EQ(Outputs("QuantizeDownAndShrinkRange",
                    {"qint32[4]{-900000000,-5,70000000,2000000000}", Number(-8), Number(8)},
                    "out_type=quint8"),
            "quint8[4]{0 79 85 255} float32[]{-3.35276} float32[]{7.45058}");
}

TEST(QuantizedTest, AddsAndMultiplies) {
  EXPECT_EQ(Outputs("QuantizedAdd", {"quint8[2,2]{0,77,130,255}", "quint8[2]{3,200}", Number(-1),
                                     Number(3), Number(0), Number(6)}),
            "qint32[2,2]{-20389 107280 24201 168334} float32[]{-98304} float32[]{98304}");
  EXPECT_EQ(Outputs("QuantizedAdd", {"quint8[]{200}", "quint8[2,2]{0,77,130,255}", Number(-1),
                                     Number(3), Number(0), Number(6)}),
            "qint32[2,2]{46603 86181 113423 177673} float32[]{-98304} float32[]{98304}");
  EXPECT_EQ(Outputs("QuantizedBiasAdd",
                    {"qint8[2,2]{-128,0,5,127}", "qint8[2]{3,-100}", Number(-1), Number(3),
                     Number(0), Number(6)},
                    "out_type=qint32"),
            "qint32[2,2]{5676 4540 11373 9980} float32[]{-786432} float32[]{786432}");
  EXPECT_EQ(Outputs("QuantizedMul", {"quint8[2]{3,200}", "quint8[2,2]{0,77,130,255}", Number(-1),
                                     Number(3), Number(0), Number(6)}),
            "qint32[2,2]{0 10472 -7930 34680} float32[]{-792612} float32[]{792612}");
  EXPECT_EQ(Outputs("QuantizedMatMul",
                    {"quint8[2,2]{0,77,130,255}", "quint8[1,2]{3,200}", Number(-1), Number(3),
                     Number(-2), Number(6)},
                    "transpose_b=true"),
            "qint32[2,1]{5672 21950} float32[]{-1.05682e+06} float32[]{1.05682e+06}");
}

TEST(QuantizedTest, ConvolvesWhereverZeroLies) {
  EXPECT_EQ(Outputs("QuantizedConv2D",
                    {"quint8[1,2,3,1]{0,77,130,255,9,20}", "quint8[2,2,1,1]{3,200,90,0}",
                     Number(-1), Number(3), Number(-2), Number(6)},
                    "strides=[1,1,1,1] padding=SAME"),
            "qint32[1,2,3,1]{14158 9569 -5170 -19131 -2629 2684} float32[]{-1.05682e+06} "
            "float32[]{1.05682e+06}");
  EXPECT_EQ(
      Outputs("QuantizedConv2D",
              {"quint8[1,2,3,1]{0,77,130,255,9,20}", "quint8[2,2,1,1]{3,200,90,0}", Number(1),
               Number(3), Number(-2), Number(6)},
              "strides=[1,1,1,1] padding=SAME"),
      "qint32[1,2,3,1]{21262 16673 -11890 -4731 11771 -9028} float32[]{-528408} float32[]{528408}");
  EXPECT_EQ(Outputs("QuantizedConv2D",
                    {"quint8[1,1,4,1]{1,2,3,4}", "quint8[1,1,1,1]{1}", Number(0), Number(1),
                     Number(0), Number(1)},
                    "strides=[1,4,4,1] padding=VALID"),
            "qint32[1,1,1,1]{2} float32[]{-33025.5} float32[]{33025.5}");
}

TEST(QuantizedTest, RunsLayers) {
  EXPECT_EQ(Outputs("QuantizedRelu", {"quint8[2,2]{0,77,130,255}", Number(-4), Number(8)}),
            "quint8[2,2]{85 85 130 255} float32[]{-4} float32[]{8}");
  EXPECT_EQ(Outputs("QuantizedRelu6",
                    {"qint32[4]{-900000000,-5,70000000,2000000000}", Number(-8), Number(8)},
                    "out_type=qint32"),
            "qint32[4]{0 0 70000000 1610612736} float32[]{-8} float32[]{8}");
  EXPECT_EQ(
      Outputs("QuantizedAvgPool", {"quint8[1,2,3,1]{0,77,130,255,9,20}", Number(-1), Number(3)},
              "ksize=[1,2,2,1] strides=[1,2,2,1] padding=SAME"),
      "quint8[1,1,2,1]{85 75} float32[]{-1} float32[]{3}");
  EXPECT_EQ(
      Outputs("QuantizedMaxPool", {"quint8[1,2,3,1]{0,77,130,255,9,20}", Number(-1), Number(3)},
              "ksize=[1,2,2,1] strides=[1,2,2,1] padding=SAME"),
      "quint8[1,1,2,1]{255 130} float32[]{-1} float32[]{3}");
  EXPECT_EQ(Outputs("QuantizedResizeBilinear",
                    {"quint8[1,2,3,1]{0,77,130,255,9,20}", "int32[2]{3,2}", Number(-1), Number(3)},
                    "half_pixel_centers=true"),
            "quint8[1,3,2,1]{19 117 106 67 194 17} float32[]{-1} float32[]{3}");
  EXPECT_EQ(Outputs("QuantizedResizeBilinear",
                    {"qint32[1,1,2,1]{-7,1000}", "int32[2]{1,4}", Number(-1), Number(3)},
                    "align_corners=true"),
            "qint32[1,1,4,1]{-6 329 664 1000} float32[]{-1} float32[]{3}");
  EXPECT_EQ(Outputs("QuantizedResizeBilinear",
                    {"float32[1,1,2,1]{0,1}", "int32[2]{1,4}", Number(-1), Number(3)}),
            "float32[1,1,4,1]{0 0.5 1 1} float32[]{-1} float32[]{3}");
  EXPECT_EQ(Outputs("QuantizedInstanceNorm",
                    {"quint8[1,2,3,1]{0,77,130,255,9,20}", Number(-1), Number(3)}),
            "quint8[1,2,3,1]{0 77 130 255 9 20} float32[]{-0.91345} float32[]{1.93294}");
  EXPECT_EQ(
      Outputs("QuantizedBatchNormWithGlobalNormalization",
              {"quint8[1,1,2,2]{0,77,130,255}", Number(-1), Number(3), "quint8[2]{99,7}",
               Number(-1), Number(2), "quint8[2]{99,7}", Number(0), Number(4), "quint8[2]{99,7}",
               Number(-1), Number(1), "quint8[2]{99,7}", Number(0), Number(2)},
              "out_type=qint32 variance_epsilon=0.001 scale_after_normalization=true"),
      "qint32[1,1,2,2]{-1940 -1550 660 -606} float32[]{-1.04858e+06} float32[]{1.04858e+06}");
}

TEST(QuantizedTest, ReshapesAndJoins) {
  EXPECT_EQ(Outputs("QuantizedReshape",
                    {"quint8[2,2]{0,77,130,255}", "int32[1]{-1}", Number(-1), Number(3)}),
            "quint8[4]{0 77 130 255} float32[]{-1} float32[]{3}");
  EXPECT_EQ(Outputs("QuantizedConcat",
                    {"int32[]{1}", "quint8[2,2]{0,77,130,255}", "quint8[2,2]{0,77,130,255}",
                     Number(-1), Number(0), Number(3), Number(6)}),
            "quint8[2,4]{0 43 36 102 74 145 147 255} float32[]{-1} float32[]{6}");
}

TEST(QuantizedTest, ConvertsUniformLevels) {
  EXPECT_EQ(Outputs("UniformQuantize",
                    {"float32[2,2]{-0.25,0.125,99,-1}", "float32[2]{0.5,0.25}", "int32[2]{1,-3}"},
                    "Tout=qint8 quantization_axis=1" + Bounds("", -128, 127)),
            "qint8[2,2]{1 -2 127 -7}");
  EXPECT_EQ(Outputs("UniformDequantize",
                    {"qint8[2,2]{-128,-3,5,127}", "float32[2]{0.5,0.25}", "int32[2]{1,-3}"},
                    "Tout=float32 quantization_axis=0" + Bounds("", -128, 127)),
            "float32[2,2]{-64.5 -2 2 32.5}");
  EXPECT_EQ(Outputs("UniformRequantize",
                    {"qint32[2,2]{-500,-3,5,900}", "float32[2]{0.5,0.25}", "int32[2]{1,-3}",
                     Number(1.5), "int32[]{4}"},
                    "Tout=qint8 input_quantization_axis=1" + Bounds("input_", -128, 127) +
                        Bounds("output_", -127, 127)),
            "qint8[2,2]{-127 4 5 127}");
  EXPECT_EQ(Outputs("UniformQuantizedClipByValue",
                    {"qint32[2,2]{-500,-3,5,900}", "qint32[2]{0,-1}", "qint32[2]{4,800}",
                     "float32[2]{0.5,0.25}", "int32[2]{1,-3}"},
                    "quantization_axis=1" + Bounds("", -128, 127)),
            "qint32[2,2]{0 -1 4 800}");
  EXPECT_EQ(Outputs("UniformQuantizedAdd",
                    {"qint32[2,2]{-500,-3,5,900}", "qint32[2]{7,8}", Number(0.5), "int32[]{2}",
                     "float32[2]{0.5,0.25}", "int32[2]{1,-3}", Number(0.3), "int32[]{-4}"},
                    "rhs_quantization_axis=0" + Bounds("lhs_", -128, 127) +
                        Bounds("rhs_", -128, 127) + Bounds("output_", -999, 999)),
            "qint32[2,2]{-831 -3 11 999}");
}

TEST(QuantizedTest, ContractsUniformLevels) {
  EXPECT_EQ(
      Outputs("UniformQuantizedDot",
              {"qint8[2,2]{-128,-3,5,127}", "qint8[2,2]{-128,-3,5,127}", Number(0.5), "int32[]{2}",
               "float32[2]{0.5,0.25}", "int32[2]{1,-3}", Number(3), "int32[]{-4}"},
              "Tout=qint32 rhs_quantization_axis=1" + Bounds("lhs_", -128, 127) +
                  Bounds("rhs_", -128, 127) + Bounds("output_", -999, 999)),
      "qint32[2,2]{999 -31 5 673}");
  EXPECT_EQ(Outputs("UniformQuantizedDotHybrid",
                    {"float32[3,2]{1,-2,0,0,5,0.3}", "qint8[2,2]{-128,-3,5,127}",
                     "float32[2]{0.5,0.25}", "int32[2]{1,-3}"},
                    "Tout=float32 rhs_quantization_axis=1" + Bounds("rhs_", -128, 127)),
            "float32[3,2]{-68.5 -65 0 0 -321.912 9.55882}");
  EXPECT_EQ(
      Outputs(
          "UniformQuantizedConvolution",
          {"qint8[2,1,3]{1,2,3,-4,5,-6}", "qint8[2,1,2]{9,8,7,-6}", Number(0.5), "int32[]{2}",
           "float32[2]{0.5,0.25}", "int32[2]{1,-3}", Number(0.1), "int32[]{0}"},
          "Tout=qint32 padding=SAME lhs_dilation=[2] batch_group_count=2 rhs_quantization_axis=0" +
              Bounds("lhs_", -128, 127) + Bounds("rhs_", -128, 127) + Bounds("output_", -999, 999)),
      "qint32[1,2,5]{-20 0 0 17 20 -75 -11 37 30 -100}");
  EXPECT_EQ(Outputs("UniformQuantizedConvolutionHybrid",
                    {"float32[2,1,3]{1,2,3,-4,5,-6}", "qint8[2,1,2]{9,8,7,-6}", Number(0.5),
                     "int32[]{2}"},
                    "Tout=float32 padding=EXPLICIT explicit_padding=[1,0] window_strides=[2]" +
                        Bounds("rhs_", -128, 127)),
            "float32[2,2,2]{3 16 -4 -7 -12.0353 -0.47451 16.0471 36.4941}");
}

TEST(QuantizedTest, RefusesWhatTensorFlowDoes) {
  const std::string zero = Number(0), one = Number(1);
  EXPECT_ERROR(CallOp("QuantizeV2", {"float32[1]{}", one, zero}, "T=quint8"), InvalidArgument,
               "is less than min_range");
  EXPECT_ERROR(CallOp("QuantizedMul", {"quint8[1]{}", "quint8[1]{}", zero, zero, zero, one}),
               InvalidArgument, "must be less than its max");
  EXPECT_ERROR(CallOp("QuantizedAdd", {"quint8[2,1]{}", "quint8[3]{}", zero, one, zero, one}),
               Unimplemented, "other axes");
  EXPECT_ERROR(CallOp("QuantizedRelu", {"quint8[1]{}", "float32[0]{}", one}), InvalidArgument,
               "the bound of a range");
  EXPECT_ERROR(CallOp("UniformDequantize", {"qint8[1]{}", zero, "int32[]{}"},
                      "Tout=float32" + Bounds("", 0, 1)),
               InvalidArgument, "scales must all be positive");
}

// With scales of one, the levels are small integers, whose float sums are exact.
TEST(QuantizedTest, ConvolutionsAgreeWithThoseOfFloats) {
  constexpr int kWide = 1 << 30;
  std::mt19937 random(1);
  const auto upto = [&](int most) { return static_cast<int64_t>(1 + random() % most); };
  for (int trial = 0; trial < 30; ++trial) {
    const int64_t groups = upto(3), channels = upto(3), filters = groups * upto(6),
                  stride = upto(2);
    TestModel model(absl::StrFormat(
        R"(x = Arg int8
           w = Arg int8
           x_zero = Arg int32
           w_zeros = Arg int32
           qx = Bitcast(x) type=qint8
           qw = Bitcast(w) type=qint8
           one = Const float32[]{1}
           ones = Const float32[%1$d]{1}
           zero = Const int32[]{0}
           q = UniformQuantizedConvolution(qx, qw, one, x_zero, ones, w_zeros, one, zero) Tout=qint32 %2$s
           levels = Bitcast(q) type=int32
           got = Cast(levels) DstT=float32
           order = Const int32[4]{2,3,1,0}
           tw = Transpose(w, order)
           wide_x = Cast(x) DstT=int32
           wide_w = Cast(tw) DstT=int32
           dx = Sub(wide_x, x_zero)
           dw = Sub(wide_w, w_zeros)
           fx = Cast(dx) DstT=float32
           fw = Cast(dw) DstT=float32
           want = Conv2D(fx, fw) strides=[1,1,%3$d,1] padding=SAME data_format=NCHW
           return got, want)",
        filters,
        absl::StrCat("padding=SAME window_strides=[", stride,
                     ",1] rhs_quantization_axis=0 feature_group_count=", groups,
                     Bounds("lhs_", -128, 127), Bounds("rhs_", -128, 127),
                     Bounds("output_", -kWide, kWide)),
        stride));
    const absl::StatusOr<std::vector<Tensor>> results = model.Run(
        {RandomTensor(DataType::kInt8, {upto(2), groups * channels, upto(9), upto(9)}, random),
         RandomTensor(DataType::kInt8, {filters, channels, upto(3), upto(3)}, random),
         RandomTensor(DataType::kInt32, {}, random),
         RandomTensor(DataType::kInt32, {filters}, random)});
    ASSERT_OK(results);
    EXPECT_EQ(Difference((*results)[0], (*results)[1], 0), "") << trial;
  }
}

}  // namespace
}  // namespace runnel

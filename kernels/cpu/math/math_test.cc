#include <cmath>
#include <random>
#include <string>
#include <vector>

#include "kernels/cpu/math/integral_functions.h"
#include "testing/call_op.h"
#include "testing/expect.h"

namespace runnel {

namespace {

// `body` computes `out` from z.
std::string ComputeComplex(const std::string& body, const std::string& real,
                           const std::string& imaginary) {
  return Compute("z = Complex(a, b)\n" + body, {real, imaginary});
}

TEST(ComplexTest, ComputesElementwise) {
  const auto of = [](const std::string& body) {
    return ComputeComplex(body, "float32[2]{3,0}", "float32[]{4}");
  };
  EXPECT_EQ(of("out = Mul(z, z)"), "complex64[2]{(-7,24) (-16,0)}");
  EXPECT_EQ(of("out = ComplexAbs(z)"), "float32[2]{5 4}");
  EXPECT_EQ(of("out = Sign(z)"), "complex64[2]{(0.6,0.8) (0,1)}");
  EXPECT_EQ(of("out = Cast(z) DstT=int8"), "int8[2]{3 0}");
  EXPECT_EQ(of("out = Cast(z) DstT=complex128"), "complex128[2]{(3,4) (0,4)}");
  EXPECT_ERROR(of("out = Real(z) Tout=float64"), InvalidArgument, "parts of float64");
}

TEST(ComplexTest, Reduces) {
  const auto of = [](const std::string& op) {
    return ComputeComplex("axis = Const int32[]{0}\nout = " + op + "(z, axis)", "float32[2]{1,3}",
                          "float32[2]{2,4}");
  };
  EXPECT_EQ(of("Mean"), "complex64[]{(2,3)}");
  EXPECT_EQ(of("Prod"), "complex64[]{(-5,10)}");
  EXPECT_EQ(of("Cumsum"), "complex64[2]{(1,2) (4,6)}");
}

TEST(ComplexTest, AnAdjointConjugatesAndATransposeDoesNot) {
  const auto of = [](const std::string& body) {
    return ComputeComplex(body, "float32[2,1]{1,3}", "float32[2,1]{2,4}");
  };
  EXPECT_EQ(of("out = MatMul(z, z) transpose_a=true"), "complex64[1,1]{(-10,28)}");
  EXPECT_EQ(of("out = BatchMatMulV2(z, z) adj_x=true"), "complex64[1,1]{(30,0)}");
}

TEST(DtypesTest, Uint64IsUnsigned) {
  const auto of = [](const std::string& op) {
    return Compute("most = Invert(a)\nout = " + op + "(b, most)", {"uint64[]{0}", "uint64[]{7}"});
  };
  EXPECT_EQ(of("FloorDiv"), "uint64[]{0}");
  EXPECT_EQ(of("FloorMod"), "uint64[]{7}");
  EXPECT_EQ(of("Less"), "bool[]{true}");
}

TEST(DtypesTest, WideningDoesNotShow) {
  EXPECT_EQ(Compute("out = Max(a, b)", {"int8[0]{}", "int32[]{0}"}), "int8[]{-128}");
  EXPECT_EQ(Compute("out = Min(a, b)", {"int16[0]{}", "int32[]{0}"}), "int16[]{32767}");
  EXPECT_EQ(Compute("out = FloorDiv(a, b)", {"bfloat16[]{1}", "bfloat16[]{0.1}"}),
            "bfloat16[]{10}");
  EXPECT_ERROR(Compute("out = BatchMatMulV2(a, a)", {"int8[1,1]{1}"}), InvalidArgument, "int8");
}

TEST(DtypesTest, CastTruncatesOnRequest) {
  EXPECT_EQ(Compute("out = Cast(a) DstT=bfloat16", {"float32[]{259}"}), "bfloat16[]{260}");
  EXPECT_EQ(Compute("out = Cast(a) DstT=bfloat16 Truncate=true", {"float32[2]{259,nan}"}),
            "bfloat16[2]{258 nan}");
}

TEST(BitsTest, BitcastSplitsAndJoinsElements) {
  EXPECT_EQ(Compute("out = Bitcast(a) type=uint8", {"float32[]{1}"}), "uint8[4]{0 0 128 63}");
  EXPECT_EQ(Compute("out = Bitcast(a) type=int16", {"uint8[1,2]{1,1}"}), "int16[1]{257}");
  EXPECT_ERROR(Compute("out = Bitcast(a) type=int16", {"uint8[3]{}"}), InvalidArgument,
               "must be 2");
}

TEST(BitsTest, ShiftsStayWithinTheDtype) {
  EXPECT_EQ(Compute("out = LeftShift(a, b)", {"int8[]{1}", "int8[3]{-1,2,99}"}),
            "int8[3]{1 4 -128}");
  EXPECT_EQ(Compute("out = RightShift(a, b)", {"int16[]{-8}", "int16[2]{1,99}"}),
            "int16[2]{-4 -1}");
  EXPECT_EQ(Compute("out = PopulationCount(a)", {"int8[2]{-1,5}"}), "uint8[2]{8 2}");
}

TEST(SpecialFunctionsTest, GiveKnownValues) {
  EXPECT_EQ(Compute("out = Lgamma(a)", {"float64[2]{0.5,4}"}), "float64[2]{0.572365 1.79176}");
  EXPECT_EQ(Compute("out = Polygamma(a, b)", {"float64[2]{0,1}", "float64[]{1}"}),
            "float64[2]{-0.577216 1.64493}");
  EXPECT_EQ(Compute("out = Erfinv(a)", {"float64[2]{0.5,1}"}), "float64[2]{0.476936 inf}");
  EXPECT_EQ(Compute("out = Betainc(a, a, b)", {"float64[]{2}", "float64[1]{0.25}"}),
            "float64[1]{0.15625}");
  EXPECT_EQ(Compute("out = Xlogy(a, b)", {"float32[2]{0,2}", "float32[2]{nan,1}"}),
            "float32[2]{0 0}");
}

TEST(SpecialFunctionsTest, ZetaIsQuickFarBelowZero) {
  EXPECT_EQ(Compute("out = Zeta(a, b)", {"float64[]{2}", "float64[]{-1000000000000.5}"}),
            "float64[]{9.8696}");
}

TEST(SpecialFunctionsTest, IntegralsHaveTheirIntegrandsAsSlopes) {
  std::mt19937 random(1);
  // The first points straddle the changes of method.
  std::vector<double> points = {0.5, 1.5, 2, 6.5, 45};
  while (points.size() < 200) points.push_back(std::uniform_real_distribution(0.1, 50.0)(random));
  for (const double x : points) {
    const auto slope = [x](double (*integral)(double)) {
      return (integral(x + 1e-6) - integral(x - 1e-6)) / 2e-6;
    };
    EXPECT_NEAR(slope(Dawson), 1 - 2 * x * Dawson(x), 1e-7) << x;
    EXPECT_NEAR(slope(ExponentialIntegral) * x / std::exp(x), 1, 1e-7) << x;
    EXPECT_NEAR(slope(FresnelCosine), std::cos(M_PI / 2 * x * x), 1e-7) << x;
    EXPECT_NEAR(slope(FresnelSine), std::sin(M_PI / 2 * x * x), 1e-7) << x;
    EXPECT_NEAR(slope(Spence), std::log(x) / (1 - x), 1e-7) << x;
  }
}

TEST(VectorOpsTest, GiveKnownValues) {
  EXPECT_EQ(Compute("out = Cross(a, b)", {"int8[3]{1,2,3}", "int8[3]{4,5,6}"}), "int8[3]{-3 6 -3}");
  EXPECT_EQ(Compute("out = EuclideanNorm(a, b)", {"int32[2]{3,-4}", "int32[]{0}"}), "int32[]{5}");
  EXPECT_EQ(
      Compute("out = CumulativeLogsumexp(a, b) exclusive=true", {"float32[3]{0}", "int32[]{0}"}),
      "float32[3]{-inf 0 0.693147}");
  EXPECT_EQ(Compute("out = LinSpace(a, b, c)", {"float32[]{1}", "float32[]{2}", "int32[]{3}"}),
            "float32[3]{1 1.5 2}");
  EXPECT_ERROR(Compute("out = ApproximateEqual(a, b)", {"float32[2]{}", "float32[]{}"}),
               InvalidArgument, "differ in shape");
}

TEST(QuantizationTest, FakeQuantNudgesItsRangeOntoZero) {
  EXPECT_EQ(Compute("out = FakeQuantWithMinMaxArgs(a) min=-0.1 max=63.65",
                    {"float32[4]{-1,0.13,10.1,70}"}),
            "float32[4]{0 0.25 10 63.75}");
  EXPECT_EQ(Compute("out = FakeQuantWithMinMaxVarsPerChannel(a, b, c) num_bits=2",
                    {"float32[2,2]{1.4,1.4,9,9}", "float32[2]{0}", "float32[2]{3,0}"}),
            "float32[2,2]{1 0 3 0}");
  EXPECT_ERROR(Compute("out = FakeQuantWithMinMaxArgs(a) num_bits=17", {"float32[]{}"}),
               InvalidArgument, "num_bits");
}

TEST(QuantizationTest, DequantizeHasThreeModes) {
  const auto of = [](const std::string& levels, const std::string& low, const std::string& high,
                     const std::string& attrs) {
    return Compute("out = Dequantize(a, b, c) " + attrs,
                   {levels, "float32" + low, "float32" + high});
  };
  EXPECT_EQ(of("quint8[3]{0,2,255}", "[]{-1.25}", "[]{126.25}", ""),
            "float32[3]{-1.25 -0.25 126.25}");
  EXPECT_EQ(of("qint8[2]{-128,127}", "[]{0}", "[]{510}", "dtype=bfloat16"), "bfloat16[2]{0 510}");
  EXPECT_EQ(of("qint8[2]{-128,-125}", "[]{-1.25}", "[]{126.25}", "mode=MIN_FIRST"),
            "float32[2]{-1.5 0}");
  EXPECT_EQ(of("quint16[1]{9}", "[1]{2}", "[1]{2}", "mode=MIN_FIRST"), "float32[1]{2}");
  EXPECT_EQ(of("qint8[2,2]{-1,-1,3,3}", "[2]{-254,-1}", "[2]{1,508}",
               "mode=SCALED narrow_range=true axis=1"),
            "float32[2,2]{-2 -4 6 12}");
  EXPECT_ERROR(of("qint8[3]{}", "[2]{}", "[2]{}", "axis=0"), InvalidArgument, "3 elements");
  EXPECT_ERROR(of("qint8[3]{}", "[]{}", "[]{}", "mode=SCALED dtype=bfloat16"), InvalidArgument,
               "cannot give");
}

TEST(QuantizationTest, LevelsMoveButTakeNoArithmetic) {
  EXPECT_EQ(Compute("levels = Bitcast(a) type=quint8\nout = Gather(levels, b)",
                    {"int8[2]{-1,7}", "int32[2]{1,0}"}),
            "quint8[2]{7 255}");
  for (const char* node : {"Add(a, a)", "Cast(a) DstT=float32", "AsString(a)", "OnesLike(a)"})
    EXPECT_ERROR(Compute(std::string("out = ") + node, {"quint8[1]{1}"}), Unimplemented, "quint8");
}

TEST(QuantizationTest, QuantizeAndDequantizeFindsOrTakesItsRange) {
  const auto of = [](const std::string& attrs, const std::string& high) {
    return Compute("out = QuantizeAndDequantizeV2(a, b, c) num_bits=3 " + attrs,
                   {"float32[3]{-8,1,5}", "float32[]{-4}", high});
  };
  EXPECT_EQ(of("range_given=false", "float32[]{0}"), "float32[3]{-8 0 4}");
  EXPECT_EQ(of("round_mode=HALF_UP", "float32[]{0}"), "float32[3]{-8 2 6}");
  EXPECT_EQ(of("range_given=true", "float32[]{3}"), "float32[3]{-4 1 3}");
  EXPECT_ERROR(of("range_given=true", "float32[]{-5}"), InvalidArgument, "exceeds");
}

}  // namespace

}  // namespace runnel

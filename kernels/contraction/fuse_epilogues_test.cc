#include "kernels/contraction/fuse_epilogues.h"

#include <array>
#include <random>

#include "absl/strings/str_cat.h"
#include "framework/ops/epilogue_ops.h"
#include "testing/expect.h"
#include "testing/graph_text.h"
#include "testing/run_pass.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

const std::string kProduct =
    "x = Arg float32\nw = Arg float32\nb = Arg float32\nr = Arg float32\nproduct = MatMul(x, w)\n";
const std::string kLayer =
    kProduct + "biased = BiasAdd(product, b)\nsum = AddV2(r, biased)\ny = Relu6(sum)\nreturn y";

TEST(FuseEpiloguesTest, FusesBiasResidualAndActivation) {
  EXPECT_EQ(RunPass(AsPass<FuseEpilogues>, kLayer), Dedent(R"(
    n0 = Arg
    n1 = Arg
    n2 = Arg
    n3 = Arg
    n4 = _MatMulWithEpilogue(n0, n1, n2, n3) activation="Relu6" has_bias=true has_residual=true
    return n4)"));
}

TEST(FuseEpiloguesTest, KeepsNanBroadcastingEmptySumsAndErrors) {
  const auto call = [](const char* x, const char* w, const char* b, const char* r) {
    return CallGraph(kLayer, {x, w, b, r});
  };
  EXPECT_EQ(call("float32[3,1]{nan,9,-9}", "float32[1,1]{1}", "float32[1]{1}", "float32[3,1]{1}"),
            "float32[3,1]{nan 6 0}");
  EXPECT_EQ(call("float32[1,1]{1}", "float32[1,1]{1}", "float32[1]{1}", "float32[2,2]{1,2,3,9}"),
            "float32[2,2]{3 4 5 6}");
  EXPECT_EQ(call("float32[1,0]{}", "float32[0,1]{}", "float32[1]{1}", "float32[1,1]{2}"),
            "float32[1,1]{3}");
  EXPECT_ERROR(call("float32[1,1]{}", "float32[1,2]{}", "float32[1]{}", "float32[]{}"),
               InvalidArgument, "bias [1] must match");
  EXPECT_ERROR(call("float32[1,1]{}", "float32[1,2]{}", "float32[2]{}", "float32[3]{}"),
               InvalidArgument, "do not broadcast");
}

TEST(FuseEpiloguesTest, ASumOfTwoProductsJoinsOnlyOne) {
  const std::string graph =
      kProduct + "other = MatMul(x, r)\nsum = AddV2(product, other)\nreturn sum";
  EXPECT_CONTAINS(RunPass(AsPass<FuseEpilogues>, graph),
                  "n4 = MatMul(n0, n1)\nn5 = _MatMulWithEpilogue(n0, n3, n4) has_residual=true\n");
}

TEST(FuseEpiloguesTest, LeavesAProductThatIsUsedTwiceOrIsNotFloat32) {
  for (const std::string& graph :
       {kProduct + "y = Relu(product)\nreturn y, product",
        kProduct + "y = AddV2(product, product)\nreturn y",
        std::string("x = Arg float64\nproduct = MatMul(x, x)\ny = Relu(product)\nreturn y")})
    EXPECT_EQ(RunPass(AsPass<FuseEpilogues>, graph), Unchanged(graph));
}

const std::string kConstantProduct = R"(
  x = Arg float32
  w = Const float32[2,2]{1,2,3,4}
  a = Const float32[2]{10,100}
  b = Const float32[2]{1,2}
  product = MatMul(x, w)
)";

TEST(FuseEpiloguesTest, GivesEachStepItsOwnSlotAndLeavesTheWeights) {
  EXPECT_EQ(RunPass(AsPass<FuseEpilogues>, kConstantProduct + R"(
    biased = AddV2(a, product)
    centred = Sub(biased, b)
    scaled = Mul(a, centred)
    shifted = Sub(scaled, b)
    y = Relu(shifted)
    return y)"),
            Dedent(R"(
    n0 = Arg
    n1 = Const float32[2,2]{1 2 3 4}
    n2 = Const float32[2]{10 100}
    n3 = Const float32[3,2]{1 2 10 100 -1 -2}
    n4 = _MatMulWithEpilogue(n0, n1, n2, n3) activation="Relu" has_bias=true has_normalization=true
    return n4)"));
}

TEST(FuseEpiloguesTest, FusesBatchNormIntoEachKindOfConvolution) {
  for (const std::string op : {"Conv2D", "DepthwiseConv2dNative"}) {
    const std::string graph = R"(
      x = Arg float32
      w = Const float32[1,1,1,2]{1,2}
      scale = Const float32[2]{6,0}
      shift = Const float32[2]{1,2}
      variance = Const float32[2]{3,15}
      product = )" + op + R"((x, w) strides=[1,1,1,1] padding=SAME
      y = FusedBatchNormV3(product, scale, shift, shift, variance) epsilon=1 is_training=false
      return y)";
    EXPECT_CONTAINS(RunPass(AsPass<FuseEpilogues>, graph),
                    "n2 = Const float32[3,2]{1 2 3 0 1 2}\nn3 = " + WithEpilogue(op));
    EXPECT_EQ(CallGraph(graph, {"float32[1,1,3,1]{2,nan,3e38}"}),
              "float32[1,1,3,2]{4 2 nan nan inf nan}");
  }
}

// The sums are exact, so fused and unfused steps must agree in every bit.
TEST(FuseEpiloguesTest, AnyChainOfStepsRoundsAndOverflowsAsItsOpsDo) {
  const std::array ops = {"AddV2", "Sub", "Mul", "RealDiv", "BiasAdd"};
  const std::array constants = {"[]{0.1}",    "[2]{8000000,-3}", "[2]{0.7,1e35}",
                                "[2]{0,inf}", "[1,2]{-1,7}",     "[2]{3,0.3}"};
  std::mt19937 random(1);
  for (int trial = 0; trial < 300; ++trial) {
    std::string graph = kConstantProduct, last = "product";
    for (int step = 0; step <= trial % 5; ++step) {
      const std::string op = ops[random() % ops.size()], name = absl::StrCat("step", step),
                        constant = constants[random() % constants.size()];
      const bool swaps = op != "BiasAdd" && random() % 4 == 0;
      absl::StrAppend(&graph, name, "c = Const float32", constant, "\n", name, " = ",
                      op == "BiasAdd" && !constant.starts_with("[2]") ? "Add" : op, "(",
                      swaps ? name + "c" : last, ", ", swaps ? last : name + "c", ")\n");
      last = name;
    }
    absl::StrAppend(&graph, "return ", last);
    const Tensor x = Tensor::Of<float>({4, 2}, {2000001, 2000002, 3, -1, 4, 2, 2e38F, 0});
    const auto got = TestModel(graph).Run({x}),
               want = TestModel(graph, {.optimize = false}).Run({x});
    ASSERT_OK(want);
    EXPECT_EQ(Difference(got, want, 0), "") << graph;
  }
}

TEST(FuseEpiloguesTest, NormalizesBeforeAResidualThatBroadcasts) {
  EXPECT_EQ(CallGraph(kConstantProduct + R"(
    centred = Sub(product, b)
    scaled = RealDiv(centred, b)
    order = Const int32[2]{1,0}
    wide = Transpose(x, order)
    y = AddV2(scaled, wide)
    return y)",
                      {"float32[1,2]{1,2}"}),
            "float32[2,2]{7 5 8 6}");
}

TEST(FuseEpiloguesTest, LeavesWhatIsNotAConstantForEachChannel) {
  for (const std::string rest :
       {"y = Mul(product, a)\nreturn y, product",
        "rows = Const float32[2,1]{1,2}\ny = Mul(product, rows)\nreturn y",
        "deeper = Const float32[1,1,2]{1,2}\ny = Mul(product, deeper)\nreturn y",
        "y = RealDiv(a, product)\nreturn y", "y = Mul(product, x)\nreturn y"}) {
    EXPECT_EQ(RunPass(AsPass<FuseEpilogues>, kConstantProduct + rest),
              Unchanged(kConstantProduct + rest));
  }
}

}  // namespace

}  // namespace runnel

#include "kernels/contraction/fuse_epilogues.h"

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

}  // namespace

}  // namespace runnel

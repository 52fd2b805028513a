#include "common_runtime/passes/fold_batch_norm.h"

#include "testing/expect.h"
#include "testing/graph_text.h"
#include "testing/run_pass.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

constexpr const char* kProduct = R"(
  x = Arg float32
  w = Const float32[2,2]{1,2,3,4}
  scale = Const float32[2]{10,100}
  shift = Const float32[2]{1,2}
  product = MatMul(x, w)
)";

TEST(FoldBatchNormTest, FoldsTheArithmeticThatKerasWrites) {
  EXPECT_EQ(RunPass(FoldBatchNorm, std::string(kProduct) + R"(
    centred = Sub(product, shift)
    scaled = Mul(scale, centred)
    y = AddV2(scaled, shift)
    return y)"),
            Dedent(R"(
    n0 = Arg
    n1 = Const float32[2,2]{10 200 30 400}
    n2 = MatMul(n0, n1)
    n3 = Const float32[2]{-9 -198}
    n4 = BiasAdd(n2, n3)
    return n4)"));
}

TEST(FoldBatchNormTest, FoldsFusedBatchNormIntoEachKindOfConvolution) {
  for (const std::string op : {"Conv2D", "DepthwiseConv2dNative"}) {
    const std::string graph = R"(
      x = Arg float32
      w = Const float32[1,1,1,2]{1,2}
      scale = Const float32[2]{6,8}
      shift = Const float32[2]{1,2}
      variance = Const float32[2]{3,15}
      product = )" + op + R"((x, w) strides=[1,1,1,1] padding=SAME
      y = FusedBatchNormV3(product, scale, shift, shift, variance) epsilon=1 is_training=false
      return y)";
    const std::string folded = RunPass(FoldBatchNorm, graph);
    EXPECT_CONTAINS(folded, "n1 = Const float32[1,1,1,2]{3 4}");
    EXPECT_CONTAINS(folded, "n3 = Const float32[2]{-2 -2}\nn4 = BiasAdd(n2, n3)\nreturn n4");
    EXPECT_EQ(CallGraph(graph, {"float32[1,1,2,1]{2,nan}"}), "float32[1,1,2,2]{4 6 nan nan}");
  }
}

TEST(FoldBatchNormTest, LeavesWhatIsNotAFiniteScaleOfEachChannel) {
  for (const std::string rest :
       {"y = Mul(product, scale)\nreturn y, product",
        "rows = Const float32[2,1]{1,2}\ny = Mul(product, rows)\nreturn y",
        "deeper = Const float32[1,1,2]{1,2}\ny = Mul(product, deeper)\nreturn y",
        "zero = Const float32[]{0}\ny = RealDiv(product, zero)\nreturn y",
        "y = RealDiv(scale, product)\nreturn y", "y = Mul(product, x)\nreturn y"}) {
    EXPECT_EQ(RunPass(FoldBatchNorm, kProduct + rest), Unchanged(kProduct + rest));
  }
}

}  // namespace

}  // namespace runnel

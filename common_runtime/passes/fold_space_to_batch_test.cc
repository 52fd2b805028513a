#include "common_runtime/passes/fold_space_to_batch.h"

#include <random>

#include "testing/expect.h"
#include "testing/graph_text.h"
#include "testing/run_pass.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

std::string DilatedConvolution(const std::string& image, const std::string& strides = "1,1,1,1") {
  return "x = Arg float32" + image + R"(
    w = Arg float32[3,3,2,4]
    block = Const int32[2]{2,3}
    paddings = Const int32[2,2]{2,3,3,3}
    crops = Const int32[2,2]{0,1,0,0}
    batches = SpaceToBatchND(x, block, paddings)
    convolved = Conv2D(batches, w) padding=VALID strides=[)" +
         strides + R"(]
    y = BatchToSpaceND(convolved, block, crops)
    return y)";
}

TEST(FoldSpaceToBatchTest, MakesOneDilatedConvolution) {
  const std::string graph = DilatedConvolution("[?,5,6,2]");
  EXPECT_EQ(RunPass(FoldSpaceToBatch, graph), Dedent(R"(
    n0 = Arg
    n1 = Arg
    n2 = Conv2D(n0, n1) strides=[1,1,1,1] padding="EXPLICIT" explicit_paddings=[0,0,2,2,3,3,0,0] dilations=[1,2,3,1]
    return n2)"));
  std::mt19937 random(1);
  const std::vector<Tensor> inputs = {RandomTensor(DataType::kFloat32, {2, 5, 6, 2}, random),
                                      RandomTensor(DataType::kFloat32, {3, 3, 2, 4}, random)};
  const auto want = TestModel(graph, {.optimize = false}).Run(inputs);
  ASSERT_OK(want);
  EXPECT_EQ(Difference(TestModel(graph).Run(inputs), want), "");
}

TEST(FoldSpaceToBatchTest, LeavesAStrideOrAnImageThatMayNotDivide) {
  for (const std::string& graph : {DilatedConvolution("[1,?,6,2]"), DilatedConvolution("[1,4,6,2]"),
                                   DilatedConvolution("[1,5,6,2]", "1,2,2,1")})
    EXPECT_EQ(RunPass(FoldSpaceToBatch, graph), Unchanged(graph));
  EXPECT_ERROR(
      CallGraph(DilatedConvolution("[1,4,6,2]"), {"float32[1,4,6,2]{}", "float32[3,3,2,4]{}"}),
      InvalidArgument, "does not fit block_shape");
}

}  // namespace

}  // namespace runnel

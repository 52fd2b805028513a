#include "common_runtime/passes/fold_padding.h"

#include "testing/expect.h"
#include "testing/graph_text.h"
#include "testing/run_pass.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

std::string PaddedConvolution(const std::string& paddings, const std::string& mode = "VALID",
                              const std::string& op = "Conv2D") {
  return "x = Arg float32\nw = Arg float32\npaddings = Const int32[4,2]{" + paddings +
         "}\npadded = Pad(x, paddings)\n" + "y = " + op +
         "(padded, w) strides=[1,1,1,1] padding=" + mode + "\nreturn y";
}

TEST(FoldPaddingTest, MakesThePaddingExplicit) {
  EXPECT_EQ(RunPass(FoldPadding, PaddedConvolution("0,0,1,2,3,4,0,0")), Dedent(R"(
    n0 = Arg
    n1 = Arg
    n2 = Conv2D(n0, n1) strides=[1,1,1,1] padding="EXPLICIT" explicit_paddings=[0,0,1,2,3,4,0,0]
    return n2)"));
}

TEST(FoldPaddingTest, KeepsTheResultEvenIfThePaddingIsWiderThanTheWindowOrMeetsInfinity) {
  for (const char* op : {"Conv2D", "DepthwiseConv2dNative"}) {
    const std::string graph = PaddedConvolution("0,0,0,0,3,1,0,0", "VALID", op);
    EXPECT_EQ(CallGraph(graph, {"float32[1,1,2,1]{1,2}", "float32[1,2,1,1]{10,1}"}),
              "float32[1,1,5,1]{0 0 1 12 20}");
  }
  const std::string graph = PaddedConvolution("0,0,0,0,1,0,0,0", "VALID", "DepthwiseConv2dNative");
  EXPECT_EQ(CallGraph(graph, {"float32[1,1,1,2]{1}", "float32[1,2,2,1]{inf,1}"}),
            "float32[1,1,1,2]{nan 1}");
}

TEST(FoldPaddingTest, LeavesOtherPadding) {
  for (const std::string& graph :
       {PaddedConvolution("0,0,1,1,1,1,0,1"), PaddedConvolution("0,0,-1,1,1,1,0,0"),
        PaddedConvolution("0,0,1,1,1,1,0,0", "SAME")})
    EXPECT_EQ(RunPass(FoldPadding, graph), Unchanged(graph));
}

}  // namespace

}  // namespace runnel

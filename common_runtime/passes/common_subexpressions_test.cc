#include "common_runtime/passes/common_subexpressions.h"

#include "testing/expect.h"
#include "testing/graph_text.h"
#include "testing/run_pass.h"

namespace runnel {
namespace {

TEST(CommonSubexpressionsTest, MergesWholeChains) {
  EXPECT_EQ(RunPass(MergeCommonSubexpressions, R"(
    x = Arg float32
    two = Const float32[]{2}
    also_two = Const float32[]{2}
    a = Mul(x, two)
    b = Mul(x, also_two)
    y = Sub(a, b)
    return y)"),
            Dedent(R"(
    n0 = Arg
    n1 = Const float32[]{2}
    n2 = Mul(n0, n1)
    n3 = Sub(n2, n2)
    return n3)"));
}

TEST(CommonSubexpressionsTest, LeavesWhatOnlyLooksAlike) {
  for (const std::string pair :
       {"a = Const float32[]{0}\nb = Const float32[]{-0}",
        "a = LeakyRelu(x) alpha=0.1\nb = LeakyRelu(x) alpha=0.3", "a = Neg(x)\nb = Neg(x, ^v)",
        "a = ReadVariableOp(v) dtype=int32\nb = ReadVariableOp(v) dtype=int32",
        "a = OptionalFromValue(x)\nb = OptionalFromValue(x)"}) {
    const std::string graph = "x = Arg float32\nv = Arg resource\n" + pair + "\nreturn a, b";
    EXPECT_EQ(RunPass(MergeCommonSubexpressions, graph), Unchanged(graph));
  }
}

}  // namespace

}  // namespace runnel

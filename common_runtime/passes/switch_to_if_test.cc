#include "common_runtime/passes/switch_to_if.h"

#include "testing/expect.h"
#include "testing/graph_text.h"
#include "testing/run_pass.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

const std::string kSides = R"(
  x = Arg int32
  p = Arg bool
  switch = Switch(x, p)
  no = Neg(switch)
  yes = FloorDiv(x, switch:1)
)";

TEST(SwitchToIfTest, MakesAnIfWithTheValueAndItsIndex) {
  EXPECT_EQ(RunPass(ConvertSwitchesToIf, kSides + "y = Merge(yes, no)\nreturn y"), Dedent(R"(
    n0 = Arg
    n1 = Arg
    n2 = EnsureShape(n1) shape=[]
    n3 = If(n2, n0, n0)
      n0 = Arg
      n1 = Arg
      n2 = FloorDiv(n1, n0)
      n3 = Const int32[]{0}
      return n2, n3
      n0 = Arg
      n1 = Arg
      n2 = Neg(n0)
      n3 = Const int32[]{1}
      return n2, n3
    n4 = IdentityN(n3, n3:1)
    return n4)"));
}

TEST(SwitchToIfTest, KeepsResultsAndErrors) {
  const std::string graph = kSides + "y = Merge(yes, no)\nreturn y, y:1";
  EXPECT_EQ(CallGraph(graph, {"int32[]{3}", "bool[]{true}"}), "int32[]{1} int32[]{0}");
  EXPECT_EQ(CallGraph(graph, {"int32[]{0}", "bool[]{false}"}), "int32[]{0} int32[]{1}");
  EXPECT_ERROR(CallGraph(graph, {"int32[]{0}", "bool[]{true}"}), InvalidArgument, "node 'yes'");
  EXPECT_ERROR(CallGraph(graph, {"int32[]{1}", "bool[1]{true}"}), InvalidArgument, "[1]");
}

TEST(SwitchToIfTest, KeepsAnAssertThatOnlyAControlEdgeFromTheMergeWaitsFor) {
  const std::string graph = kSides + R"(
    holds = Less(no, x)
    check = Assert(holds, x)
    checked = Identity(no, ^check)
    merge = Merge(yes, checked)
    y = Neg(x, ^merge)
    return y)";
  EXPECT_EQ(CallGraph(graph, {"int32[]{1}", "bool[]{false}"}), "int32[]{-1}");
  EXPECT_ERROR(CallGraph(graph, {"int32[]{0}", "bool[]{false}"}), InvalidArgument, "node 'check'");
}

TEST(SwitchToIfTest, LeavesSidesThatTouchOrLeakOrHaveDifferentPredicates) {
  for (const char* rest :
       {"y = Merge(yes, no)\nreturn y, no", "both = AddV2(yes, no)\ny = Merge(both, no)\nreturn y",
        "q = LogicalNot(p)\nother = Switch(x, q)\ny = Merge(yes, other:1)\nreturn y"})
    EXPECT_EQ(RunPass(ConvertSwitchesToIf, kSides + rest), Unchanged(kSides + rest));
}

TEST(SwitchToIfTest, ConvertsOnlyOneOfTwoConditionalsThatFeedEachOther) {
  const std::string graph = R"(
    x = Arg int32
    p = Arg bool
    a = Switch(x, p)
    a_no = Neg(a)
    a_first = Merge(a_no, a:1)
    b = Switch(x, p)
    b_no = Square(b)
    b_first = Merge(b_no, b:1)
    a_more = Switch(b_first, p)
    a_sum = AddV2(a_no, a_more)
    a_second = Merge(a_sum, a_more:1)
    b_more = Switch(a_first, p)
    b_product = Mul(b_no, b_more)
    b_second = Merge(b_product, b_more:1)
    return a_first, b_first, a_second, b_second)";
  const std::string converted = RunPass(ConvertSwitchesToIf, graph);
  EXPECT_CONTAINS(converted, " = If(");
  EXPECT_CONTAINS(converted, " = Merge(");
  EXPECT_EQ(CallGraph(graph, {"int32[]{3}", "bool[]{false}"}),
            "int32[]{-3} int32[]{9} int32[]{6} int32[]{-27}");
}

TEST(SwitchToIfTest, FetchingTheSideNotTakenIsAnError) {
  EXPECT_EQ(CallGraph(kSides + "return no", {"int32[]{1}", "bool[]{false}"}), "int32[]{-1}");
  EXPECT_ERROR(CallGraph(kSides + "return no", {"int32[]{1}", "bool[]{true}"}), InvalidArgument,
               "'no' has no value");
}

}  // namespace

}  // namespace runnel

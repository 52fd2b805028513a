#include "common_runtime/passes/remove_identities.h"

#include "testing/expect.h"
#include "testing/graph_text.h"
#include "testing/run_pass.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

TEST(RemoveIdentitiesTest, PassesValuesAndOrderingsOn) {
  EXPECT_EQ(RunPass(RemoveIdentities, R"(
    x = Arg float32
    p = Arg bool
    check = Assert(p)
    checked = NoOp(^check)
    same = Identity(x, ^checked)
    stopped = StopGradient(same)
    one = Const(^checked) float32[]{1}
    y = AddV2(stopped, one)
    return y)"),
            Dedent(R"(
    n0 = Arg
    n1 = Arg
    n2 = Assert(n1)
    n3 = Const float32[]{1}
    n4 = AddV2(n0, n3, ^n2)
    return n4)"));
}

TEST(RemoveIdentitiesTest, OneOutputOfIdentityNStillWaitsForAllItsInputs) {
  EXPECT_ERROR(
      CallGraph("x = Arg int32\nratio = FloorDiv(x, x)\nboth = IdentityN(x, ratio)\nreturn both",
                {"int32[]{0}"}),
      InvalidArgument, "node 'ratio'");
}

TEST(RemoveIdentitiesTest, LeavesThePivotsOfASwitch) {
  constexpr std::string_view kGraph = R"(
    p = Arg bool
    switch = Switch(p, p)
    no = Identity(switch)
    yes = Identity(switch:1)
    zero = Const(^no) int32[]{0}
    one = Const(^yes) int32[]{1}
    y = Merge(zero, one)
    return y)";
  EXPECT_EQ(RunPass(RemoveIdentities, kGraph), Unchanged(kGraph));
}

}  // namespace

}  // namespace runnel

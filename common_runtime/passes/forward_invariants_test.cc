#include "common_runtime/passes/forward_invariants.h"

#include "testing/expect.h"
#include "testing/graph_text.h"
#include "testing/run_pass.h"

namespace runnel {
namespace {

std::string Loop(const std::string& results) {
  return R"(
    function more
      a = Arg int32
      b = Arg int32
    return a
    function step
      a = Arg int32
      b = Arg int32
      less = Sub(a, b)
    return )" +
         results + R"(
    a = Arg int32
    b = Arg int32
    loop = While(a, b) cond=more body=step
    y = Neg(loop:1)
    return y)";
}

TEST(ForwardInvariantsTest, TakesAnUnchangedValueFromBeforeTheLoopButStillWaitsForIt) {
  EXPECT_CONTAINS(Unchanged(Loop("less, b")), "n3 = Neg(n2:1)\n");
  EXPECT_CONTAINS(RunPass(ForwardInvariants, Loop("less, b")), "n3 = Neg(n1, ^n2)\n");
}

TEST(ForwardInvariantsTest, LeavesValuesThatTheLoopSwaps) {
  EXPECT_EQ(RunPass(ForwardInvariants, Loop("b, a")), Unchanged(Loop("b, a")));
}

}  // namespace

}  // namespace runnel

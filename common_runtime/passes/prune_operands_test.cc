#include "common_runtime/passes/prune_operands.h"

#include "testing/expect.h"
#include "testing/graph_text.h"
#include "testing/run_pass.h"

namespace runnel {
namespace {

std::string Loop(const std::string& body, const std::string& results = "loop:2") {
  return R"(
    function more
      i = Arg int32
      dead = Arg float32
      x = Arg float32
    return i
    function step
      i = Arg int32
      dead = Arg float32
      x = Arg float32
      less = Sub(i, i)
      next_dead = AddV2(dead, x)
      )" +
         body + R"(
    return less, next_dead, next_x
    i = Arg int32
    x = Arg float32
    loop = While(i, x, x) cond=more body=step
    return )" +
         results;
}

TEST(PruneOperandsTest, DropsALoopVariableThatFeedsOnlyItself) {
  EXPECT_EQ(RunPass(PruneOperands, Loop("next_x = Neg(x)")), Dedent(R"(
    n0 = Arg
    n1 = Arg
    n2 = While(n0, n1, ^n1)
      n0 = Arg
      n1 = Arg
      return n0
      n0 = Arg
      n1 = Arg
      n2 = Sub(n0, n0)
      n3 = Neg(n1)
      return n2, n3
    return n2:1)"));
}

TEST(PruneOperandsTest, KeepsOneThatIsFetchedFeedsAnotherOrIsChecked) {
  for (const std::string& graph : {Loop("next_x = Neg(x)", "loop:1"), Loop("next_x = Neg(dead)"),
                                   Loop("next_x = Neg(x)\ncheck = CheckNumerics(dead) message=m")})
    EXPECT_EQ(RunPass(PruneOperands, graph), Unchanged(graph));
}

TEST(PruneOperandsTest, DropsTheUnusedResultsOfABranchAndTheOperandsBehindThem) {
  EXPECT_EQ(RunPass(PruneOperands, R"(
    function swap
      a = Arg int32
      b = Arg int32
    return b, a
    a = Arg int32
    b = Arg int32
    y = If(b, a, b) then_branch=swap else_branch=swap
    return y:1)"),
            Dedent(R"(
    n0 = Arg
    n1 = Arg
    n2 = If(n1, n0, ^n1)
      n0 = Arg
      return n0
      n0 = Arg
      return n0
    return n2)"));
}

}  // namespace

}  // namespace runnel

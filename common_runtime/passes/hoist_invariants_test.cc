#include "common_runtime/passes/hoist_invariants.h"

#include "testing/expect.h"
#include "testing/graph_text.h"
#include "testing/run_pass.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

// While i is not zero, takes `amount` from it.
std::string Loop(const std::string& amount, const std::string& in_condition = "") {
  return R"(
    function more
      i = Arg int32
      k = Arg int32
      )" +
         in_condition + R"(
    return i
    function step
      i = Arg int32
      k = Arg int32
      )" +
         amount + R"(
      less = Sub(i, amount)
    return less, k
    i = Arg int32
    k = Arg int32
    loop = While(i, k) cond=more body=step
    return loop)";
}

TEST(HoistInvariantsTest, ComputesOnceUnderTheLoopsCondition) {
  EXPECT_EQ(RunPass(HoistInvariants, Loop("amount = FloorDiv(k, k)")), Dedent(R"(
    n0 = Arg
    n1 = Arg
    n2 = StatefulPartitionedCall(n0, n1)
      n0 = Arg
      n1 = Arg
      return n0
    n3 = If(n2, n0, n1)
      n0 = Arg
      n1 = Arg
      n2 = FloorDiv(n1, n1)
      return n2
      n0 = Arg
      n1 = Arg
      n2 = FakeParam shape=[...]
      return n2
    n4 = While(n0, n1, n3)
      n0 = Arg
      n1 = Arg
      n2 = Arg
      return n0
      n0 = Arg
      n1 = Arg
      n2 = Arg
      n3 = Sub(n0, n2)
      return n3, n1, n2
    return n4)"));
}

TEST(HoistInvariantsTest, ALoopOfNoIterationsRaisesNoError) {
  for (const char* amount :
       {"amount = FloorDiv(k, k)", "zero = Const int32[]{0}\namount = FloorDiv(zero, zero)"}) {
    EXPECT_EQ(CallGraph(Loop(amount), {"int32[]{0}", "int32[]{0}"}), "int32[]{0}");
    EXPECT_ERROR(CallGraph(Loop(amount), {"int32[]{1}", "int32[]{0}"}), InvalidArgument,
                 "function 'step', node 'amount' (FloorDiv)");
  }
}

TEST(HoistInvariantsTest, LeavesWhatVariesAndALoopWhoseConditionHasAnEffect) {
  for (const std::string& graph :
       {Loop("amount = Minimum(i, k)"),
        Loop("v = VarHandleOp dtype=int32 shape=[]\namount = ReadVariableOp(v) dtype=int32"),
        Loop("amount = Abs(k)",
             "v = VarHandleOp dtype=int32 shape=[]\nadd = AssignAddVariableOp(v, k)")})
    EXPECT_EQ(RunPass(HoistInvariants, graph), Unchanged(graph));
}

}  // namespace

}  // namespace runnel

#include "common_runtime/passes/sink_constants.h"

#include "testing/expect.h"
#include "testing/graph_text.h"
#include "testing/run_pass.h"

namespace runnel {
namespace {

TEST(SinkConstantsTest, CopiesAConstantThatTheLoopKeepsButNotOneThatItChanges) {
  EXPECT_EQ(RunPass(SinkConstants, R"(
    function more
      i = Arg int32
      k = Arg int32
      above = Greater(i, k)
    return above
    function step
      i = Arg int32
      k = Arg int32
      less = Sub(i, k)
    return less, k
    ten = Const int32[]{10}
    two = Const int32[]{2}
    loop = While(ten, two) cond=more body=step
    return loop)"),
            Dedent(R"(
    n0 = Const int32[]{10}
    n1 = Const int32[]{2}
    n2 = While(n0, n1)
      n0 = Arg
      n1 = Arg
      n2 = Const int32[]{2}
      n3 = Greater(n0, n2)
      return n3
      n0 = Arg
      n1 = Arg
      n2 = Const int32[]{2}
      n3 = Sub(n0, n2)
      return n3, n1
    return n2)"));
}

TEST(SinkConstantsTest, CopiesAVariablesHandleButNotItsValue) {
  const std::string printed = RunPass(SinkConstants, R"(
    function add
      v = Arg resource
      value = Arg int32
      add = AssignAddVariableOp(v, value)
    return
    v = VarHandleOp dtype=int32 shape=[]
    value = ReadVariableOp(v) dtype=int32
    call = StatefulPartitionedCall(v, value) f=add
    return ^call)");
  EXPECT_CONTAINS(
      printed,
      "  n2 = VarHandleOp shape=[] shared_name=\"v\"\n  n3 = AssignAddVariableOp(n2, n1)\n");
}

}  // namespace

}  // namespace runnel

#include "common_runtime/legalize/legalize.h"

#include "absl/strings/str_cat.h"
#include "testing/expect.h"
#include "testing/graph_text.h"
#include "testing/run_pass.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

// Counts i up from 0 to n, with `body` after `step`, which is i within an iteration.
std::string CountingLoop(const std::string& body = "", const std::string& waits = "") {
  return R"(
    zero = Const int32[]{0}
    enter = Enter(zero) frame_name=loop
    limit = Enter(n) frame_name=loop is_constant=true
    i = Merge(enter, next)
    less = Less(i, limit)
    more = LoopCond(less)
    switch = Switch(i, more)
    step = Identity(switch:1)
    one = Const(^step) int32[]{1}
    )" + body +
         "\nsum = AddV2(step, one" + waits + R"()
    next = NextIteration(sum)
    exit = Exit(switch)
    )";
}

TEST(LoopFramesTest, AFrameBecomesAWhile) {
  const std::string graph = "n = Arg int32" + CountingLoop() + "return exit";
  EXPECT_EQ(Unchanged(graph), Dedent(R"(
    n0 = Arg
    n1 = Const int32[]{0}
    n2 = While(n1, n0)
      n0 = Arg
      n1 = Arg
      n2 = Less(n0, n1)
      n3 = Identity(n2)
      return n3
      n0 = Arg
      n1 = Arg
      n2 = IdentityN(n0, n0)
      n3 = Identity(n2:1)
      n4 = Const(^n3) int32[]{1}
      n5 = AddV2(n3, n4)
      return n5, n1
    n3 = Identity(n2)
    return n3)"));
  EXPECT_EQ(CallGraph(graph, {"int32[]{5}"}), "int32[]{5}");
  EXPECT_EQ(CallGraph(graph, {"int32[]{-1}"}), "int32[]{0}");
}

TEST(LoopFramesTest, FramesNest) {
  EXPECT_EQ(
      CallGraph(
          "n = Arg int32\nv = VarHandleOp dtype=int32 shape=[]\nstart = AssignVariableOp(v, n)" +
              CountingLoop(R"(
    outer_v = Enter(v, ^start) frame_name=loop is_constant=true
    inner_v = Enter(outer_v, ^step) frame_name=inner is_constant=true
    inner_enter = Enter(step) frame_name=inner
    j = Merge(inner_enter, inner_next)
    positive = Cast(j) DstT=bool
    inner_more = LoopCond(positive)
    inner_switch = Switch(j, inner_more)
    add = AssignAddVariableOp(inner_v, inner_switch:1)
    sign = Sign(inner_switch:1, ^add)
    lower = Sub(inner_switch:1, sign)
    inner_next = NextIteration(lower)
    inner_exit = Exit(inner_switch))",
                           ", ^inner_exit") +
              "total = ReadVariableOp(v, ^exit) dtype=int32\nreturn total",
          {"int32[]{4}"}),
      "int32[]{14}");
}

TEST(LoopFramesTest, AFrameInAFunctionMayWrite) {
  const std::string graph =
      "function f\nn = Arg int32" +
      CountingLoop(
          "three = Const(^step) int32[]{3}\nsmall = Less(step, three)\ncheck = Assert(small, step)",
          ", ^check") +
      R"(return n
    n = Arg int32
    y = StatefulPartitionedCall(n) f=f
    return y)";
  EXPECT_ERROR(CallGraph(graph, {"int32[]{4}"}), InvalidArgument, "(Assert)");
  EXPECT_EQ(CallGraph(graph, {"int32[]{3}"}), "int32[]{3}");
}

TEST(LoopFramesTest, RefusesWhatIsNoLoop) {
  EXPECT_ERROR(CallGraph("n = Arg int32" + CountingLoop() + "return sum", {"int32[]{1}"}),
               InvalidArgument, "loop 'loop': a tensor or node inside a loop cannot be fetched");
  EXPECT_ERROR(CallGraph("x = Arg int32\na = AddV2(x, b)\nb = Neg(a)\nreturn b", {"int32[]{1}"}),
               InvalidArgument, "a cycle that is not a loop");
}

constexpr std::string_view kRefVariable = R"(
  x = Arg int32
  v = VariableV2 dtype=int32 shape=[2]
  start = Const int32[2]{1,2}
  init = Assign(v, start)
  added = AssignAdd(v, x)
  after = Neg(v, ^added)
  return after, added)";

TEST(RefVariablesTest, KeepTheirValueFromRunToRun) {
  for (const bool optimize : {false, true}) {
    TestModel model(kRefVariable, {.optimize = optimize});
    EXPECT_ERROR(model.Call({"int32[2]{1}"}), FailedPrecondition, "'v' is uninitialized");
    ASSERT_OK(model.RunTarget("init"));
    EXPECT_EQ(model.Call({"int32[2]{10}"}), "int32[2]{-11 -12} int32[2]{11 12}");
    EXPECT_EQ(model.Call({"int32[2]{10}"}), "int32[2]{-21 -22} int32[2]{21 22}");
    EXPECT_ERROR(model.Call({"int32[3]{1}"}), InvalidArgument, "[3]");
  }
}

TEST(RefVariablesTest, PassThroughRefSwitch) {
  constexpr std::string_view kGraph = R"(
    p = Arg bool
    v = VariableV2 dtype=int32 shape=[]
    one = Const int32[]{1}
    init = Assign(v, one)
    switch = RefSwitch(init, p)
    added = AssignAdd(switch:1, one)
    y = Merge(switch, added)
    return y)";
  EXPECT_EQ(CallGraph(kGraph, {"bool[]{true}"}), "int32[]{2}");
  EXPECT_EQ(CallGraph(kGraph, {"bool[]{false}"}), "int32[]{1}");
}

TEST(RefVariablesTest, AValueCannotBeAssignedTo) {
  EXPECT_ERROR(CallGraph("x = Const int32[]{1}\ny = Assign(x, x)\nreturn y"), InvalidArgument,
               "must be a reference to a variable, but 'x' is a value");
}

TEST(WidenTest, NarrowArithmeticIsDoneBetweenCasts) {
  EXPECT_EQ(Unchanged("x = Arg float16\ny = Exp(x)\nreturn y"), Dedent(R"(
    n0 = Arg
    n1 = Cast(n0)
    n2 = Exp(n1)
    n3 = Cast(n2)
    n4 = Identity(n3)
    return n4)"));
}

TEST(LegalizeTest, AnUnknownOpMattersOnlyOnTheWayToAFetch) {
  const std::string graph = "x = Const int32[]{1}\nodd = Unheard(x)\n";
  EXPECT_EQ(CallGraph(graph + "return x"), "int32[]{1}");
  EXPECT_ERROR(CallGraph(graph + "return x, ^odd"), Unimplemented, "node 'odd' (Unheard)");
}

TEST(LegalizeTest, EachAnonymousHandleIsANewVariableOnEachRun) {
  TestModel model(R"(
    x = Arg int32
    a = VarHandleOp dtype=int32 shape=[] shared_name=cd2c89b7-88b7-44c8-ad83-06c2a9158347
    b = VarHandleOp dtype=int32 shape=[] shared_name=cd2c89b7-88b7-44c8-ad83-06c2a9158347
    was_set = VarIsInitializedOp(a)
    negated = Neg(x)
    first = AssignVariableOp(a, x, ^was_set)
    second = AssignVariableOp(b, negated, ^first)
    y = ReadVariableOp(a, ^second) dtype=int32
    return was_set, y)");
  for (int call = 0; call < 2; ++call)
    EXPECT_EQ(model.Call({"int32[]{4}"}), "bool[]{false} int32[]{4}");
}

TEST(LegalizeTest, ACallFarDownAChainStillReadsAfterTheWriteAtItsStart) {
  std::string text = R"(
    function same
      x = Arg int32
    return x
    function read
      ignored = Arg int32
      v = Arg resource
      y = ReadVariableOp(v) dtype=int32
    return y
    x = Arg int32
    v = VarHandleOp dtype=int32 shape=[]
    write = AssignVariableOp(v, x)
    n0 = Identity(x, ^write))";
  constexpr int kCalls = 2000;
  for (int i = 1; i <= kCalls; ++i)
    absl::StrAppend(&text, "\nn", i, " = PartitionedCall(n", i - 1, ") f=same");
  absl::StrAppend(&text, "\ny = StatefulPartitionedCall(n", kCalls, ", v) f=read\nreturn y");
  EXPECT_EQ(CallGraph(text, {"int32[]{6}"}), "int32[]{6}");
}

}  // namespace

}  // namespace runnel

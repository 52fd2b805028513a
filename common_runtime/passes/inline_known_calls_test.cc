#include "common_runtime/passes/inline_known_calls.h"

#include "common_runtime/passes/remove_identities.h"
#include "testing/expect.h"
#include "testing/graph_text.h"
#include "testing/run_pass.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

const std::string kFunctions = R"(
  function negate
    x = Arg int32
    y = Neg(x)
  return y
  function square
    x = Arg int32
    y = Square(x)
  return y
  x = Arg int32
)";

std::string Inlined(const std::string& text) {
  return RunPasses({InlineKnownCalls, RemoveIdentities}, kFunctions + text);
}

TEST(InlineKnownCallsTest, InlinesACallAndTheBranchThatAConstantSelects) {
  constexpr std::string_view kSquare = "n0 = Arg\nn1 = Square(n0)\nreturn n1\n";
  EXPECT_EQ(Inlined("y = PartitionedCall(x) f=square\nreturn y"), kSquare);
  EXPECT_EQ(
      Inlined(
          "p = Const float32[0]{}\ny = If(p, x) then_branch=negate else_branch=square\nreturn y"),
      kSquare);
  EXPECT_EQ(Inlined("i = Const int32[]{-5}\ny = Case(i, x) branches=[negate,square]\nreturn y"),
            kSquare);
}

TEST(InlineKnownCallsTest, LeavesAChoiceThatIsOpenOrFailsAndACallThatMayBeDead) {
  for (const char* rest :
       {"y = If(x, x) then_branch=negate else_branch=square\nreturn y",
        "i = Const int32[1]{0}\ny = Case(i, x) branches=[negate,square]\nreturn y",
        "p = Arg bool\nswitch = Switch(x, p)\ny = PartitionedCall(switch) f=square\nreturn y"})
    EXPECT_EQ(Inlined(rest), Unchanged(kFunctions + rest));
}

TEST(InlineKnownCallsTest, AWriteOutlastsTheArgumentThatTheBranchIgnores) {
  EXPECT_EQ(CallGraph(R"(
    function first
      kept = Arg int32
      ignored = Arg int32
    return kept
    x = Arg int32
    v = VarHandleOp dtype=int32 shape=[]
    write = AssignVariableOp(v, x)
    late = Neg(x, ^write)
    yes = Const bool[]{true}
    branch = If(yes, x, late) then_branch=first else_branch=first
    after = ReadVariableOp(v, ^branch) dtype=int32
    return after)",
                      {"int32[]{4}"}),
            "int32[]{4}");
}

TEST(InlineKnownCallsTest, AnInlinedWriteKeepsItsPlaceAmongReads) {
  EXPECT_EQ(CallGraph(R"(
    function overwrite
      v = Arg resource
      ignored = Arg int32
      nine = Const int32[]{9}
      write = AssignVariableOp(v, nine)
    return nine
    x = Arg int32
    v = VarHandleOp dtype=int32 shape=[]
    init = AssignVariableOp(v, x)
    before = ReadVariableOp(v, ^init) dtype=int32
    call = StatefulPartitionedCall(v, before) f=overwrite
    after = ReadVariableOp(v, ^call) dtype=int32
    return after, before)",
                      {"int32[]{1}"}),
            "int32[]{9} int32[]{1}");
}

TEST(InlineKnownCallsTest, AnInlinedReadWaitsForTheWriteBehindAnArgument) {
  EXPECT_EQ(CallGraph(R"(
    function read
      v = Arg resource
      written = Arg int32
      value = ReadVariableOp(v, ^written) dtype=int32
    return value
    x = Arg int32
    v = VarHandleOp dtype=int32 shape=[]
    write = AssignVariableOp(v, x)
    written = Neg(x, ^write)
    y = StatefulPartitionedCall(v, written) f=read
    return y, ^written)",
                      {"int32[]{1}"}),
            "int32[]{1}");
}

TEST(InlineKnownCallsTest, AWriteBehindASwitchDoesNotMakeTheResultsDead) {
  constexpr std::string_view kGraph = R"(
    function guarded
      p = Arg bool
      switch = Switch(p, p)
      check = Assert(switch, switch)
    return p
    p = Arg bool
    y = StatefulPartitionedCall(p) f=guarded
    return y)";
  EXPECT_EQ(CallGraph(kGraph, {"bool[]{true}"}), "bool[]{true}");
  EXPECT_ERROR(CallGraph(kGraph, {"bool[]{false}"}), InvalidArgument, "node 'check' (Assert)");
}

}  // namespace

}  // namespace runnel

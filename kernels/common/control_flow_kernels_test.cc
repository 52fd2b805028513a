#include "kernels/common/common_kernels.h"
#include "testing/expect.h"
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
  function halve
    x = Arg int32
    two = Const int32[]{2}
    y = FloorDiv(x, two)
  return y
  function twice
    x = Arg int32
  return x, x
  function append_digit
    i = Arg int32
    x = Arg int32
    ten = Const int32[]{10}
    shifted = Mul(x, ten)
    y = AddV2(shifted, i)
  return y
  x = Arg int32
)";

TEST(ControlFlowTest, IfTestsAnyScalarForZeroAndOtherTensorsForEmptiness) {
  for (const std::string op : {"If", "StatelessIf"}) {
    const auto call = [&](const std::string& condition) {
      return CallGraph(kFunctions + "p = Arg " + condition.substr(0, condition.find('[')) +
                           "\ny = " + op + "(p, x) then_branch=negate else_branch=square\nreturn y",
                       {"int32[]{3}", condition});
    };
    for (const char* holds : {"bool[]{true}", "float32[]{0.5}", "string[]{no}", "bool[2]{false}"})
      EXPECT_EQ(call(holds), "int32[]{-3}") << holds;
    for (const char* fails : {"bool[]{false}", "int64[]{0}", "string[]{}", "bool[0]{}"})
      EXPECT_EQ(call(fails), "int32[]{9}") << fails;
  }
}

TEST(ControlFlowTest, CaseTakesItsLastBranchForAnyOtherIndex) {
  const std::string graph = kFunctions + "y = Case(x, x) branches=[halve,negate,square]\nreturn y";
  EXPECT_EQ(CallGraph(graph, {"int32[]{1}"}), "int32[]{-1}");
  EXPECT_EQ(CallGraph(graph, {"int32[]{5}"}), "int32[]{25}");
  EXPECT_EQ(CallGraph(graph, {"int32[]{-3}"}), "int32[]{9}");
  EXPECT_ERROR(CallGraph(graph, {"int32[1]{0}"}), InvalidArgument, "branch_index must be a scalar");
}

TEST(ControlFlowTest, WhileRunsUntilItsConditionFails) {
  const std::string graph = kFunctions + "y = StatelessWhile(x) cond=halve body=halve\nreturn y";
  EXPECT_EQ(CallGraph(graph, {"int32[]{100}"}), "int32[]{1}");
  EXPECT_EQ(CallGraph(graph, {"int32[0]{}"}), "int32[0]{}");
}

TEST(ControlFlowTest, ForCountsEitherWayWithoutOverflow) {
  const auto call = [](const std::string& range) {
    return CallGraph(kFunctions +
                         "range = Arg int32\nr = Unpack(range) num=3\ny = For(r, r:1, r:2, x) "
                         "body=append_digit\nreturn y",
                     {"int32[]{0}", "int32[3]{" + range + "}"});
  };
  EXPECT_EQ(call("1,6,2"), "int32[]{135}");
  EXPECT_EQ(call("3,0,-1"), "int32[]{321}");
  EXPECT_EQ(call("4,4,0"), "int32[]{0}");
  EXPECT_EQ(call("7,2147483647,2147483647"), "int32[]{7}");
  EXPECT_ERROR(call("0,3,-1"), InvalidArgument,
               "a delta of -1 does not lead from start 0 to limit 3");
}

TEST(ControlFlowTest, ACalleeMustFitItsCaller) {
  const auto call = [](const std::string& node) {
    return CallGraph(kFunctions + "y = " + node + "\nreturn y", {"int32[]{1}"});
  };
  EXPECT_ERROR(call("While(x) cond=twice body=halve"), InvalidArgument,
               "condition 'twice' must return one tensor, but returns 2");
  EXPECT_ERROR(call("While(x) cond=square body=twice"), InvalidArgument,
               "'twice' returns (int32, int32), but (int32) is expected");
  EXPECT_ERROR(call("PartitionedCall(x, x) f=negate"), InvalidArgument,
               "takes (int32), but is given (int32, int32)");
  EXPECT_ERROR(call("PartitionedCall(x) f=absent Tout=[int32]"), NotFound,
               "no function named 'absent'");
  EXPECT_EQ(call("negate(x)"), "int32[]{-1}");
}

TEST(ControlFlowTest, RecursionWorksToALimit) {
  constexpr std::string_view kTriangle = R"(
    function base
      n = Arg int32
    return n
    function triangle
      n = Arg int32
      one = Const int32[]{1}
      less = Sub(n, one)
      rest = If(less, less) then_branch=triangle else_branch=base
      sum = AddV2(n, rest)
    return sum
    n = Arg int32
    y = PartitionedCall(n) f=triangle
    return y)";
  EXPECT_EQ(CallGraph(kTriangle, {"int32[]{100}"}), "int32[]{5050}");
  EXPECT_ERROR(CallGraph(kTriangle, {"int32[]{-1}"}), ResourceExhausted, "more than 256 deep");
}

TEST(ControlFlowTest, IndependentLoopsAgreeInTurnAndSideBySide) {
  TestModel model(kFunctions + R"(
    zero = Const int32[]{0}
    one = Const int32[]{1}
    two = Const int32[]{2}
    a = For(one, x, one, zero) body=append_digit
    b = For(one, x, two, zero) body=append_digit
    return a, b)",
                  {.threads = 2});
  for (int call = 0; call < 10; ++call) {
    EXPECT_EQ(model.Call({"int32[]{6}"}), "int32[]{12345} int32[]{135}");
    EXPECT_ERROR(model.Call({"int32[]{0}"}), InvalidArgument, "(For)");
  }
}

}  // namespace

}  // namespace runnel

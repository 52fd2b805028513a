#include "common_runtime/passes/freeze_variables.h"

#include "framework/execution/variable.h"
#include "testing/expect.h"
#include "testing/graph_text.h"
#include "testing/run_pass.h"

namespace runnel {
namespace {

class FreezeVariablesTest : public ::testing::Test {
 protected:
  FreezeVariablesTest() {
    EXPECT_OK(variables_.FindOrCreate("", "v")->Write([](Tensor& value) {
      value = Tensor::Scalar(7);
      return absl::OkStatus();
    }));
  }

  std::string Freeze(std::string_view text) {
    return RunPasses({FreezeVariables}, text, &variables_);
  }

  VariableTable variables_;
};

TEST_F(FreezeVariablesTest, MakesConstantsOfReads) {
  EXPECT_EQ(Freeze(R"(
    v = VarHandleOp dtype=int32 shape=[]
    ready = VarIsInitializedOp(v)
    value = ReadVariableOp(v, ^ready) dtype=int32
    return value)"),
            Dedent(R"(
    n0 = Const bool[]{true}
    n1 = Const(^n0) int32[]{7}
    return n1)"));
}

TEST_F(FreezeVariablesTest, DropsAWriteOfTheVariablesOwnValueUnlessThereIsAnother) {
  const std::string graph = R"(
    v = VarHandleOp dtype=int32 shape=[]
    value = ReadVariableOp(v) dtype=int32
    same = EnsureShape(value) shape=[]
    write = AssignVariableOp(v, same)
  )";
  EXPECT_EQ(Freeze(graph + "return value, ^write").find("Variable"), std::string::npos);
  const std::string restores = R"(
    v = VarHandleOp dtype=int32 shape=[]
    value = ReadVariableOp(v) dtype=int32
    add = AssignAddVariableOp(v, value)
    write = AssignVariableOp(v, value, ^add)
    return ^write)";
  EXPECT_EQ(Freeze(restores), Unchanged(restores));
}

TEST_F(FreezeVariablesTest, LeavesAVariableThatMayChangeOrWhoseReadWouldFail) {
  for (const std::string rest :
       {"alias = VarHandleOp dtype=int32 shape=[] shared_name=v\nadd = AssignAddVariableOp(alias, "
        "value)\nreturn ^add",
        "fed = Arg resource\nadd = AssignAddVariableOp(fed, value)\nreturn ^add", "return value, v",
        "misread = ReadVariableOp(v) dtype=float32\nreturn misread",
        "unset = VarHandleOp dtype=int32 shape=[]\nnothing = ReadVariableOp(unset) "
        "dtype=int32\nreturn nothing"}) {
    const std::string graph =
        "v = VarHandleOp dtype=int32 shape=[]\nvalue = ReadVariableOp(v) dtype=int32\n" + rest;
    EXPECT_EQ(Freeze(graph), Unchanged(graph));
  }
}

}  // namespace

}  // namespace runnel

#include "common_runtime/passes/rescue_formulas.h"

#include "testing/expect.h"
#include "testing/graph_text.h"
#include "testing/run_pass.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

// What the optimized `body` makes of `x`, as `y`.
std::string Call(const std::string& body, const std::string& x) {
  return TestModel("x = Arg " + x.substr(0, x.find('[')) + "\n" + body + "\nreturn y").Call({x});
}

TEST(RescueFormulasTest, TheLogarithmOfASoftmaxDoesNotUnderflow) {
  for (const std::string dtype : {"float16", "bfloat16", "float32", "float64"}) {
    EXPECT_EQ(Call("p = Softmax(x)\nq = Identity(p)\ny = Log(q)", dtype + "[1,2]{0,1024}"),
              dtype + "[1,2]{-1024 0}");
  }
}

TEST(RescueFormulasTest, AFormulaOfWeightsIsRescuedBeforeItIsFolded) {
  EXPECT_EQ(Call("w = Const float32[2]{0,200}\np = Softmax(w)\nq = Log(p)\ny = AddV2(x, q)",
                 "float32[]{1}"),
            "float32[2]{-199 1}");
}

TEST(RescueFormulasTest, SmallArgumentsSurviveBesideOne) {
  for (const std::string dtype : {"float16", "float32", "float64"}) {
    const std::string x = dtype + (dtype == "float16" ? "[1]{1e-4}" : "[1]{1e-20}");
    for (const std::string formula :
         {"s = AddV2(one, x)\nf = Log(s)", "s = Add(x, one)\nf = Log(s)",
          "e = Exp(x)\nf = Sub(e, one)"}) {
      const std::string rest = formula + "\ny = RealDiv(f, x)";
      EXPECT_EQ(Call("one = Const " + dtype + "[]{1}\n" + rest, x), dtype + "[1]{1}") << formula;
      EXPECT_EQ(Call("one = Const " + dtype + "[2,1]{1}\n" + rest, x), dtype + "[2,1]{1 1}")
          << formula;
    }
  }
}

TEST(RescueFormulasTest, OnesMustStillBroadcast) {
  EXPECT_ERROR(Call("one = Const float32[2]{1,1}\ns = AddV2(x, one)\ny = Log(s)", "float32[3]{0}"),
               InvalidArgument, "broadcast");
}

TEST(RescueFormulasTest, RootsAndReciprocalsHaveTensorFlowsSpecialValues) {
  EXPECT_EQ(Call("p = Const float32[]{0.5}\nr = Pow(x, p)\ny = IsNan(r)", "float32[2]{-inf,4}"),
            "bool[2]{true false}");
  EXPECT_EQ(Call("p = Const float32[]{-0.5}\ny = Pow(x, p)", "float32[2]{-0,4}"),
            "float32[2]{-inf 0.5}");
  EXPECT_EQ(Call("r = Reciprocal(x)\ny = Reciprocal(r)", "float32[1]{3e38}"), "float32[1]{3e+38}");
}

TEST(RescueFormulasTest, KeepsWhatTheBypassedNodeWaitsFor) {
  EXPECT_ERROR(
      Call("no = Const bool[]{false}\ncheck = Assert(no, x)\np = Softmax(x, ^check)\ny = Log(p)",
           "float32[2]{0}"),
      InvalidArgument, "Assert");
}

TEST(RescueFormulasTest, LeavesWhatTensorFlowLeaves) {
  for (const std::string rest : {"p = Softmax(x)\ny = Log(p)\nreturn y, p",
                                 "c = Const float32[2]{1,2}\ns = AddV2(x, c)\ny = Log(s)\nreturn y",
                                 "c = Const float32[]{1}\ne = Exp(x)\ny = Sub(c, e)\nreturn y",
                                 "c = Const float32[2]{0.5,0.5}\ny = Pow(x, c)\nreturn y"}) {
    const std::string graph = "x = Arg float32\n" + rest;
    EXPECT_EQ(RunPass(RescueFormulas, graph), Unchanged(graph));
  }
}

}  // namespace
}  // namespace runnel

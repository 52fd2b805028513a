#include "common_runtime/passes/monotonic_extrema.h"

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

const std::string kAxis = "axis = Const int32[]{0}\n";

TEST(MonotonicExtremaTest, APositionSurvivesSaturation) {
  for (const std::string dtype : {"float16", "float32", "float64"}) {
    const std::string x = dtype + "[3]{800,1000,900}";
    for (const std::string function : {"Sigmoid", "Tanh", "Exp", "Erf", "Relu6"})
      EXPECT_EQ(Call(kAxis + "f = " + function + "(x)\ny = ArgMax(f, axis)", x), "int64[]{1}")
          << function;
    EXPECT_EQ(Call(kAxis + "f = Erfc(x)\ny = ArgMin(f, axis) output_type=int32", x), "int32[]{1}");
    EXPECT_EQ(Call(kAxis + "f = Neg(x)\ng = Exp(f)\nh = Tanh(g)\ny = ArgMin(h, axis)", x),
              "int64[]{1}");
  }
}

TEST(MonotonicExtremaTest, AValueIgnoresElementsOutsideTheDomain) {
  EXPECT_EQ(Call(kAxis + "f = Sqrt(x)\ny = Max(f, axis) keep_dims=true", "float32[3]{-1e-7,4,1}"),
            "float32[1]{2}");
  EXPECT_EQ(Call(kAxis + "f = Rsqrt(x)\ny = Min(f, axis)", "float32[3]{-1e-7,4,1}"),
            "float32[]{0.5}");
  EXPECT_EQ(Call("f = Sqrt(x)\ny = MaxPool(f) ksize=[1,1,2,1] strides=[1,1,1,1] padding=VALID",
                 "float32[1,1,2,1]{-1,9}"),
            "float32[1,1,1,1]{3}");
}

TEST(MonotonicExtremaTest, LeavesWhatTensorFlowLeaves) {
  for (const std::string rest : {"f = Sigmoid(x)\ny = ArgMax(f, axis)\nreturn y, f",
                                 "f = Sin(x)\ny = ArgMax(f, axis)\nreturn y",
                                 "b = BiasAdd(x, x)\nf = Relu(b)\ny = ArgMax(f, axis)\nreturn y"}) {
    const std::string graph = "x = Arg float32\n" + kAxis + rest;
    EXPECT_EQ(RunPass(SimplifyMonotonicExtrema, graph), Unchanged(graph));
  }
}

}  // namespace
}  // namespace runnel

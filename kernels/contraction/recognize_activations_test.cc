#include "kernels/contraction/recognize_activations.h"

#include "testing/expect.h"
#include "testing/graph_text.h"
#include "testing/run_pass.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

std::string Graph(const std::string& body) {
  return R"(
    x = Arg float32
    half = Const float32[]{0.5}
    one = Const float32[]{1}
    root_two = Const float32[]{1.4142135}
    )" + body +
         "\nreturn y";
}

void ExpectRecognized(const std::string& name, const std::string& body) {
  const std::string graph = Graph(body);
  EXPECT_EQ(RunPass(AsPass<RecognizeActivations>, graph),
            "n0 = Arg\nn1 = _Activation(n0) activation=\"" + name + "\"\nreturn n1\n");
  const std::vector<Tensor> inputs = {ParseTensor("float32[9]{-20,-3,-0.5,0,0.5,3,nan,inf,-inf}")};
  EXPECT_EQ(Difference(TestModel(graph).Run(inputs),
                       TestModel(graph, {.optimize = false}).Run(inputs), 1e-6),
            "");
}

TEST(RecognizeActivationsTest, FindsSwish) {
  ExpectRecognized("Swish", "gate = Sigmoid(x)\ny = Mul(gate, x)");
}

TEST(RecognizeActivationsTest, FindsGeluThroughErfOrErfc) {
  ExpectRecognized("Gelu", R"(
    scaled = RealDiv(x, root_two)
    erf = Erf(scaled)
    gate = AddV2(one, erf)
    halved = Mul(half, x)
    y = Mul(halved, gate))");
  ExpectRecognized("Gelu", R"(
    negated = Neg(x)
    scaled = RealDiv(negated, root_two)
    gate = Erfc(scaled)
    halved = Mul(gate, half)
    y = Mul(x, halved))");
}

TEST(RecognizeActivationsTest, FindsGeluThroughTanh) {
  ExpectRecognized("GeluTanh", R"(
    three = Const float32[]{3}
    cubic = Const float32[]{0.044715}
    slope = Const float32[]{0.7978846}
    cube = Pow(x, three)
    term = Mul(cubic, cube)
    sum = AddV2(x, term)
    scaled = Mul(slope, sum)
    tanh = Tanh(scaled)
    gate = AddV2(tanh, one)
    halved = Mul(half, x)
    y = Mul(halved, gate))");
}

TEST(RecognizeActivationsTest, LeavesNearMisses) {
  for (const char* body :
       {"scaled = Mul(x, half)\ngate = Sigmoid(scaled)\ny = Mul(x, gate)",
        "other = Arg float32\ngate = Sigmoid(other)\ny = Mul(x, gate)",
        "wide = Const float32[2]{1}\nscaled = Mul(x, wide)\ngate = Sigmoid(scaled)\ny = Mul(x, "
        "gate)",
        "check = CheckNumerics(x) message=m\ngate = Sigmoid(x, ^check)\ny = Mul(x, gate)"})
    EXPECT_EQ(RunPass(AsPass<RecognizeActivations>, Graph(body)), Unchanged(Graph(body)));
}

}  // namespace

}  // namespace runnel

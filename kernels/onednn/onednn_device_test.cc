#include "kernels/onednn/onednn_device.h"

#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "common_runtime/threads/thread_pool.h"
#include "framework/platform/dispatch.h"
#include "kernels/cpu/contraction/narrow_contraction.h"
#include "kernels/onednn/onednn_engine.h"
#include "testing/contraction_problem.h"
#include "testing/expect.h"
#include "testing/test_model.h"

// oneDNN exports this for tests, but declares it in no header that it installs.
int dnnl_test_get_primitive_cache_size(int* size);
// This test does not depend on oneDNN's headers.
extern "C" int dnnl_set_primitive_cache_capacity(int capacity);

namespace runnel {
namespace {

using Kind = ContractionProblem::Kind;

TEST(OneDnnEngineTest, MatchesTheDefinition) {
  ThreadPool one(1), three(3);
  const ContractionEngine& engine = OneDnnContractions();
  for (const std::optional<Kind> kind : std::initializer_list<std::optional<Kind>>{
           std::nullopt, Kind::kDense, Kind::kGrouped, Kind::kDepthwise, Kind::kTransposed}) {
    int taken = 0;
    for (int seed = 0; seed < 60; ++seed) {
      std::mt19937 random(seed);
      ContractionProblem problem = kind.has_value()
                                       ? ContractionProblem::RandomConvolution(*kind, random)
                                       : ContractionProblem::RandomMatMul(random);
      if (seed % 3 == 0) problem.Poison(random);
      ThreadPool& pool = random() % 2 == 0 ? one : three;
      const ContractionOptions options = {DataType::kFloat32, problem.epilogue,
                                          random() % 2 == 0 ? problem.ConstantWeights() : nullptr,
                                          pool.size()};
      const std::unique_ptr<Contraction> contraction =
          !kind.has_value()           ? engine.MatMul(problem.matmul, options)
          : kind == Kind::kTransposed ? engine.TransposedConvolution(problem.convolution, options)
                                      : engine.Convolution(problem.convolution, options);
      if (contraction == nullptr) continue;
      ++taken;
      EXPECT_EQ(problem.Check(*contraction, pool), "") << "seed " << seed;
    }
    EXPECT_GT(taken, 5);
  }
}

TEST(OneDnnEngineTest, MultipliesInBfloat16IfThatIsAllowed) {
  if (!HasNarrowKernels(Precision::kBfloat16)) GTEST_SKIP() << "This processor has no bfloat16.";
  ThreadPool pool(2);
  int taken = 0;
  for (int seed = 0; seed < 40; ++seed) {
    std::mt19937 random(seed);
    const bool is_matmul = seed % 2 == 0;
    ContractionProblem problem = is_matmul
                                     ? ContractionProblem::RandomMatMul(random)
                                     : ContractionProblem::RandomConvolution(Kind::kDense, random);
    problem.RoundToLevels();
    const ContractionOptions options = {DataType::kFloat32, problem.epilogue,
                                        random() % 2 == 0 ? problem.ConstantWeights() : nullptr,
                                        pool.size(), Precision::kBfloat16};
    const std::unique_ptr<Contraction> contraction =
        is_matmul ? OneDnnContractions().MatMul(problem.matmul, options)
                  : OneDnnContractions().Convolution(problem.convolution, options);
    if (contraction == nullptr) continue;
    ++taken;
    EXPECT_EQ(problem.Check(*contraction, pool), "") << "seed " << seed;
  }
  EXPECT_GT(taken, 10);
}

// Runs `node` on x with oneDNN wherever it applies, and where it is the faster, against Runnel's
// own kernel.
void ExpectAgreesWithOwnKernel(const std::string& node, const std::vector<Shape>& shapes) {
  static const Device all = MakeAllOneDnnDevice(TestDevice()),
                      faster = MakeOneDnnDevice(TestDevice());
  const std::string graph = "x = Arg float32\nfresh = Neg(x)\ny = " + node + "\nreturn y";
  std::mt19937 random(1);
  for (const Device* device : {&all, &faster}) {
    TestModel reference(graph), model(graph, {.device = device, .threads = 2});
    for (const Shape& shape : shapes) {
      Tensor x = RandomTensor(DataType::kFloat32, shape, random);
      for (const float last : {30.0F, -30.0F, NAN, INFINITY, -INFINITY}) {
        if (x.size() > 0) x.flat<float>().back() = last;
        const auto want = reference.Run({x});
        ASSERT_OK(want);
        EXPECT_EQ(Difference(model.Run({x}), want), "") << node;
      }
    }
  }
}

constexpr const char* kActivations[] = {"Relu(x)",
                                        "Relu(fresh)",
                                        "Relu6(fresh)",
                                        "LeakyRelu(fresh) alpha=-2",
                                        "Elu(fresh)",
                                        "Tanh(fresh)",
                                        "Sigmoid(x)",
                                        "_Activation(fresh) activation=Swish",
                                        "_Activation(fresh) activation=Gelu",
                                        "_Activation(x) activation=GeluTanh"};

bool MakesAPrimitive(const Device& device, const std::string& node, const Shape& shape) {
  std::mt19937 random(1);
  TestModel model("x = Arg float32\nfresh = Neg(x)\ny = " + node + "\nreturn y",
                  {.device = &device});
  // The cache is emptied first, since a full one would not grow.
  for (const int capacity : {0, 32}) dnnl_set_primitive_cache_capacity(capacity);
  EXPECT_OK(model.Run({RandomTensor(DataType::kFloat32, shape, random)}));
  int primitives = 0;
  dnnl_test_get_primitive_cache_size(&primitives);
  return primitives > 0;
}

TEST(OneDnnDeviceTest, ActivationsAgreeWithOwnKernelsInPlaceOrNot) {
  for (const char* node : kActivations)
    ExpectAgreesWithOwnKernel(node, {{}, {0, 3}, {37}, {260, 257}});
}

// Holds the process to an older processor's instructions, checks the activations that then go to
// oneDNN, and prints them.
[[noreturn]] void ListChosenActivations(const char* onednn_isa) {
  setenv("ONEDNN_MAX_CPU_ISA", onednn_isa, 1);
  SetActiveIsa(Isa::kBaseline);
  const Device device = MakeOneDnnDevice(TestDevice());
  for (const char* node : kActivations) {
    EXPECT_FALSE(MakesAPrimitive(device, node, {1000}));
    if (!MakesAPrimitive(device, node, {260, 257})) continue;
    ExpectAgreesWithOwnKernel(node, {{260, 257}});
    std::fprintf(stderr, "%s; ", node);
  }
  std::_Exit(::testing::Test::HasFailure() ? 1 : 0);
}

// oneDNN reads its limit once, so each processor takes a new process.
TEST(OneDnnDeviceTest, OlderProcessorsGetTheActivationsThatAreFasterThere) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(ListChosenActivations("SSE41"), ::testing::ExitedWithCode(0), "^Elu.fresh.; $");
  if (BestIsa() == Isa::kBaseline) return;
  EXPECT_EXIT(ListChosenActivations("AVX"), ::testing::ExitedWithCode(0),
              "^Elu.fresh.; Sigmoid.x.; _Activation.fresh. activation=Swish; $");
}

TEST(OneDnnDeviceTest, PoolingAgreesWithOwnKernel) {
  for (const std::string op : {"MaxPool", "AvgPool"}) {
    for (const char* window : {"ksize=[1,2,2,1] strides=[1,2,2,1] padding=VALID",
                               "ksize=[1,3,4,1] strides=[1,2,1,1] padding=SAME",
                               "ksize=[1,1,1,1] strides=[1,3,3,1] padding=SAME"})
      ExpectAgreesWithOwnKernel(op + "(x) " + window,
                                {{2, 7, 9, 5}, {0, 4, 4, 1}, {1, 2, 2, 3}, {1, 47, 45, 32}});
    ExpectAgreesWithOwnKernel(op + "3D(x) ksize=[1,2,3,2,1] strides=[1,1,2,2,1] padding=SAME",
                              {{2, 3, 5, 4, 9}});
  }
}

TEST(OneDnnDeviceTest, MakesNoPrimitiveOnAProcessorThatCannotRunIt) {
  for (const bool runs_onednn : {false, true}) {
    EXPECT_EQ(MakesAPrimitive(MakeOneDnnDevice(TestDevice(), runs_onednn),
                              "AvgPool(x) ksize=[1,2,2,1] strides=[1,1,1,1] padding=VALID",
                              {1, 51, 49, 32}),
              runs_onednn);
  }
}

TEST(OneDnnDeviceTest, MatMulsAgreeWithOwnKernelsAsShapesChange) {
  ExpectAgreesWithOwnKernel("BatchMatMulV2(x, fresh) adj_y=true",
                            {{3, 4}, {2, 0}, {2, 3, 5, 7}, {210, 200}, {3, 4}});
}

}  // namespace

}  // namespace runnel

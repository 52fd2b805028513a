// Sets generated GPU code against the CPU. This runs on the simulator, and as cuda_test on a GPU.

#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cmath>
#include <random>
#include <thread>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "api/engine/gpu.h"
#include "api/engine/kernel_loader.h"
#include "compiler/jit/jit.h"
#include "gtest/gtest.h"
#include "testing/attention_graphs.h"
#include "testing/expect.h"
#include "testing/graph_text.h"
#include "testing/loop_graphs.h"
#include "testing/random_array_graph.h"
#include "testing/random_graph.h"
#include "testing/random_list_graph.h"
#include "testing/random_size_graph.h"
#include "testing/test_model.h"

namespace runnel::jit {
namespace {

using enum DataType;

const Device& GpuDevice() {
  static const Device* const device = [] {
    auto* made = new Device(TestDevice());
    made->accelerator = OpenGpu(0, /*allows_tf32=*/false).value().release();
    return made;
  }();
  return *device;
}

class DeviceCodeTest : public ::testing::Test {
 protected:
  static SessionOptions OnGpu(Options::Mode mode = Options::Mode::kRequire,
                              bool is_deterministic = false) {
    return {.device = &GpuDevice(),
            .host_device = &TestDevice(),
            .compiler = MakeJit({mode, is_deterministic, GpuKernelLoader()}),
            .is_deterministic = is_deterministic};
  }

  // The simulator runs a thread at a time, and so gets smaller problems.
  static bool IsSimulated() { return GpuKernelLoader() != nullptr; }

  Tensor Random(const Shape& shape) { return RandomTensor(kFloat32, shape, random_); }

  // A driver issues a batch's commands at first, then records them, and then replays them.
  static void ExpectAgreement(const std::string& text,
                              const std::vector<std::vector<Tensor>>& calls,
                              const SessionOptions& options = OnGpu()) {
    TestModel cpu(text), gpu(text, options);
    for (const std::vector<Tensor>& inputs : calls) {
      const auto want = cpu.Run(inputs);
      for (int run = 0; run < (IsSimulated() ? 1 : 3); ++run)
        ASSERT_EQ(Difference(gpu.Run(inputs), want, 1e-3), "") << text.substr(0, 4000);
    }
  }

  std::mt19937 random_{5};
};

TEST_F(DeviceCodeTest, RandomGraphsAgreeWithTheCpu) {
  for (int i = 0; i < 12; ++i) {
    const SessionOptions options = OnGpu(Options::Mode::kAlways, /*is_deterministic=*/i % 3 == 0);
    const RandomArrayGraph arrays(random_);
    const int most_rows = IsSimulated() ? 40 : 3000;
    ExpectAgreement(arrays.text(),
                    {arrays.Inputs(1 + random_() % most_rows, random_),
                     arrays.Inputs(1 + random_() % most_rows, random_)},
                    options);
    ExpectAgreement(RandomGraph(random_, {.dataflow_control = false}),
                    {RandomGraphInputs(random_), RandomGraphInputs(random_)}, options);
    ExpectAgreement(RandomListGraph(ListKind::kTensorList, random_),
                    {RandomListGraphInputs(random_), RandomListGraphInputs(random_)}, options);
    RandomSizeGraph sizes(random_);
    ExpectAgreement(
        sizes.text(),
        {sizes.NextInputs(random_), sizes.NextInputs(random_), sizes.NextInputs(random_)}, options);
  }
}

TEST_F(DeviceCodeTest, RecurrentCellsOfEverySize) {
  constexpr int kSteps = 7;
  for (const auto& [batch, units] :
       {std::pair{1, 5}, {1, 33}, {3, 24}, {1, 128}, {16, 250}, {5, 600}, {300, 512}}) {
    if (IsSimulated() && units > 128) continue;
    const Tensor x = Random({kSteps, batch, units});
    // The last call reads past the input.
    ExpectAgreement(RecurrentGraph(kSteps, batch, units), {{x, Tensor::Scalar(kSteps)},
                                                           {x, Tensor::Scalar(2)},
                                                           {x, Tensor::Scalar(0)},
                                                           {x, Tensor::Scalar(kSteps + 1)},
                                                           {x, Tensor::Scalar(3)}});
  }
}

constexpr char kMatMulBody[] = "p = MatMul(x, x) transpose_b=true\ny = Softmax(p)";
constexpr char kConvolutionBody[] =
    "w = Const float32[3,3,8,8]{0.1,-0.2,0.05,0.3}\np = Conv2D(x, w) strides=[1,1,1,1] "
    "padding=SAME\ny = Tanh(p)";

TEST_F(DeviceCodeTest, LoopsAroundTheLibraries) {
  const int64_t side = IsSimulated() ? 48 : 400;
  const auto calls_for = [](const Tensor& x) -> std::vector<std::vector<Tensor>> {
    return {{x, Tensor::Scalar(1.0F)}, {x, Tensor::Scalar(-100.0F)}};
  };
  ExpectAgreement(RepeatedGraph(absl::StrFormat("float32[%d,%d]", side, side), kMatMulBody),
                  calls_for(Random({side, side})));
  // On a GPU this one is large enough for cuDNN.
  const Shape image = IsSimulated() ? Shape{1, 6, 6, 8} : Shape{1, 500, 500, 8};
  ExpectAgreement(RepeatedGraph(absl::StrFormat("float32%v", image), kConvolutionBody),
                  calls_for(Random(image)));
}

TEST_F(DeviceCodeTest, BranchesAroundTheLibraries) {
  const std::string text = absl::StrFormat(R"(
    function convolve
      x = Arg float32[1,6,6,8]
      %s
      return y
    function negate
      x = Arg float32[1,6,6,8]
      y = Neg(x)
      return y
    x = Arg float32[1,6,6,8]
    axes = Const int32[4]{0,1,2,3}
    sum = Sum(x, axes)
    zero = Const float32[]{0}
    is_positive = Greater(sum, zero)
    y = If(is_positive, x) then_branch=convolve else_branch=negate
    return y)",
                                           kConvolutionBody);
  std::vector<std::vector<Tensor>> calls(8);
  for (std::vector<Tensor>& inputs : calls) inputs = {Random({1, 6, 6, 8})};
  ExpectAgreement(text, calls);
}

TEST_F(DeviceCodeTest, LargeReductionsAndScatters) {
  const int64_t rows = IsSimulated() ? 2048 : 1 << 18;
  Tensor segments = RandomTensor(kInt32, {rows}, random_);
  for (int32_t& segment : segments.flat<int32_t>()) segment = std::abs(segment);
  ExpectAgreement(R"(
    x = Arg float32[?,6]
    segments = Arg int32[?]
    first = Const int32[]{0}
    both = Const int32[2]{0,1}
    n = Const int32[]{10}
    squares = Square(x)
    columns = Sum(squares, first)
    largest = Max(x, both)
    where = ArgMin(x, first)
    sums = UnsortedSegmentSum(squares, segments, n)
    return columns, largest, where, sums)",
                  {{Random({rows, 6}), segments}}, OnGpu(Options::Mode::kAlways));
}

constexpr char kNormalizationBody[] = R"(
  last = Const int32[]{-1}
  epsilon = Const float32[]{1e-5}
  mean = Mean(x, last) keep_dims=true
  centered = Sub(x, mean)
  squares = Square(centered)
  variance = Mean(squares, last) keep_dims=true
  padded = AddV2(variance, epsilon)
  scale = Rsqrt(padded)
  normal = Mul(centered, scale)
  y = Softmax(normal))";

TEST_F(DeviceCodeTest, RowGroupsOfEveryShape) {
  const int64_t scale = IsSimulated() ? 1 : 16;
  // The last rows are too long for shared memory.
  for (const Shape& shape :
       {Shape{300 * scale, 3}, {2, 7 * scale, 90}, {5, 333 * scale}, {4, 4500}}) {
    const Tensor x = Random(shape);
    const std::string type = absl::StrFormat("float32%v", shape);
    ExpectAgreement(absl::StrCat("x = Arg ", type, kNormalizationBody, "\nreturn y"), {{x}});
    ExpectAgreement(RepeatedGraph(type, kNormalizationBody), {{x, Tensor::Scalar(-1.0F)}});
  }
  ExpectAgreement(absl::StrCat("x = Arg float32[?,?]", kNormalizationBody, "\nreturn y"),
                  {{Random({40 * scale, 50})}, {Random({31 * scale, 70})}, {Random({2, 900})}});
}

TEST_F(DeviceCodeTest, AttentionInEverySpelling) {
  const int64_t keys = IsSimulated() ? 40 : 200;
  for (const AttentionGraph& graph : AttentionGraphs()) {
    ExpectAgreement(graph.text, {RandomAttentionInputs({1, 6, 1, keys, 16}, random_)});
    ExpectAgreement(graph.text, {RandomAttentionInputs({2, 2, keys / 2, keys, keys / 5}, random_)});
  }
}

TEST_F(DeviceCodeTest, ALoopOverManyWeights) {
  const int64_t width = IsSimulated() ? 260 : 1900;
  const std::string body = absl::StrFormat(R"(
    first = Const float32[%1$d,%1$d]{0.3,-0.2,0.1,-0.001}
    second = Const float32[%1$d,%1$d]{-0.1,0.4,0.2,0.002}
    p = MatMul(x, first)
    h = Tanh(p)
    y = MatMul(h, second) transpose_b=true)",
                                           width);
  ExpectAgreement(RepeatedGraph(absl::StrFormat("float32[1,%d]", width), body),
                  {{Random({1, width}), Tensor::Scalar(-1.0F)}});
}

TEST_F(DeviceCodeTest, MatMulsOfSixteenBits) {
  const int64_t side = IsSimulated() ? 48 : 400;
  for (const char* dtype : {"float16", "bfloat16"}) {
    for (const int64_t rows : {int64_t{1}, side}) {
      const std::string text = absl::StrFormat(R"(
        x = Arg float32[%2$d,%3$d]
        w = Arg float32[%3$d,%3$d]
        a = Cast(x) DstT=%1$s
        b = Cast(w) DstT=%1$s
        p = MatMul(a, b)
        q = Einsum(a, b) equation=ij,kj->ik
        sum = Maximum(p, q)
        y = Cast(sum) DstT=float32
        return y)",
                                               dtype, rows, side);
      // Sums of small integers are exact in any order, so both devices round the same numbers.
      std::vector<Tensor> inputs = {Random({rows, side}), Random({side, side})};
      for (Tensor& input : inputs) {
        for (float& x : input.flat<float>()) x = std::round(x);
      }
      ExpectAgreement(text, {inputs});
    }
  }
}

TEST_F(DeviceCodeTest, CallsTheMathLibrary) {
  for (const DataType dtype : {kFloat32, kFloat64}) {
    std::string text = absl::StrFormat("x = Arg %v[100]\n", dtype), results;
    for (const char* op : {"Acos", "Acosh", "Asin", "Asinh", "Atan", "Atanh", "Cos", "Cosh", "Erf",
                           "Erfc", "Exp", "Expm1", "Log", "Log1p", "Sin", "Sinh", "Tan", "Tanh"}) {
      absl::StrAppend(&text, "of", op, " = ", op, "(x)\n");
      absl::StrAppend(&results, "of", op, ", ");
    }
    absl::StrAppend(&text, "a = Atan2(x, ofCos)\nb = Pow(ofExp, x)\nc = TruncateMod(x, ofCosh)\n",
                    "return ", results, "a, b, c");
    ExpectAgreement(text, {{RandomTensor(dtype, {100}, random_)}});
  }
}

TEST_F(DeviceCodeTest, AnEndlessLoopStopsAtItsLimits) {
  const int64_t side = IsSimulated() ? 48 : 400;
  for (const auto& [shape, body] : {std::pair{Shape{4}, "y = Tanh(x)"},
                                    {Shape{side, side}, "y = Tanh(x)"},
                                    {Shape{side, side}, kMatMulBody}}) {
    TestModel model(RepeatedGraph(absl::StrFormat("float32%v", shape), body), OnGpu());
    const Tensor x = Random(shape);
    ASSERT_OK(model.Run({x, Tensor::Scalar(0.0F)}).status());
    // The counter stops growing at 2^24.
    const std::vector<Tensor> endless = {x, Tensor::Scalar(1e30F)};
    EXPECT_TRUE(absl::IsDeadlineExceeded(
        model.Run(endless, {.limits = {.deadline = DeadlineAfter(std::chrono::milliseconds(30))}})
            .status()));
    std::atomic<bool> cancelled = false;
    const std::jthread canceller([&] {
      std::this_thread::sleep_for(std::chrono::milliseconds(30));
      cancelled = true;
    });
    EXPECT_TRUE(
        absl::IsCancelled(model.Run(endless, {.limits = {.cancelled = &cancelled}}).status()));
    EXPECT_OK(model.Run({x, Tensor::Scalar(0.0F)}).status());
  }
}

constexpr std::string_view kAccumulator = R"(
  x = Arg float32[2000]
  handle = VarHandleOp dtype=float32 shape=[2000] shared_name=total
  zeros = Const float32[2000]{0}
  init = AssignVariableOp(handle, zeros)
  before = ReadVariableOp(handle) dtype=float32
  change = Tanh(x)
  add = AssignAddVariableOp(handle, change, ^before)
  after = ReadVariableOp(handle, ^add) dtype=float32
  axis = Const int32[]{0}
  largest = Max(after, axis)
  return largest, before)";

TEST_F(DeviceCodeTest, AVariableOnTheGpuIsSeenByTheHost) {
  TestModel cpu(kAccumulator), gpu(kAccumulator, OnGpu(Options::Mode::kAlways));
  for (int call = 0; call < 12; ++call) {
    if (call % 7 == 0) {
      ASSERT_OK(cpu.RunTarget("init"));
      ASSERT_OK(gpu.RunTarget("init"));
    }
    const Tensor x = Random({2000});
    EXPECT_EQ(Difference(gpu.Run({x}), cpu.Run({x})), "");
  }
  const auto total = [](TestModel& model) {
    return model.session().variables().FindOrCreate("", "total")->Read().value();
  };
  EXPECT_EQ(Difference(total(gpu), total(cpu)), "");
}

TEST_F(DeviceCodeTest, TheChildOfAForkGoesOnWithTheCpu) {
  TestModel cpu(kAccumulator), gpu(kAccumulator, OnGpu(Options::Mode::kAlways));
  const Tensor x = Random({2000});
  const auto agrees = [&] { return Difference(gpu.Run({x}), cpu.Run({x})).empty(); };
  ASSERT_OK(cpu.RunTarget("init"));
  ASSERT_OK(gpu.RunTarget("init"));
  EXPECT_TRUE(agrees() && agrees());
  const pid_t child = fork();
  if (child == 0) _exit(agrees() && agrees() ? 0 : 1);
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  EXPECT_TRUE(agrees());
}

TEST_F(DeviceCodeTest, SessionsComeAndGoWhileOthersRecord) {
  const int64_t side = IsSimulated() ? 48 : 400;
  const std::string text =
      RepeatedGraph(absl::StrFormat("float32[%d,%d]", side, side), kMatMulBody);
  const std::vector<Tensor> inputs = {Random({side, side}), Tensor::Scalar(-1.0F)};
  const auto want = TestModel(text).Run(inputs);
  std::vector<std::jthread> threads;
  for (int i = 0; i < 4; ++i) {
    threads.emplace_back([&, i] {
      for (int session = 0; session < (IsSimulated() ? 1 : 6); ++session) {
        SessionOptions options = OnGpu();
        if (i % 2 == 0) options.compiler = nullptr;
        TestModel model(text, options);
        for (int run = 0; run < 3; ++run) EXPECT_EQ(Difference(model.Run(inputs), want, 1e-3), "");
      }
    });
  }
}

}  // namespace

}  // namespace runnel::jit

#include "common_runtime/placement/place.h"

#include <functional>
#include <memory>
#include <random>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "common_runtime/inspection/explain.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "kernels/gpu/gpu_accelerator.h"
#include "kernels/gpu/simulator/simulated_platform.h"
#include "testing/graph_text.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

using ::testing::HasSubstr;

struct Transfers {
  int64_t to_device, to_host;
  friend bool operator==(const Transfers&, const Transfers&) = default;
  friend void PrintTo(const Transfers& transfers, std::ostream* out) {
    *out << transfers.to_device << " to the device, " << transfers.to_host << " back";
  }
};

// The parameter says whether the graph is optimized.
class PlaceTest : public ::testing::TestWithParam<bool> {
 protected:
  PlaceTest() { device_.accelerator = accelerator_.get(); }

  SessionOptions OnGpu() const { return {.device = &device_, .optimize = GetParam()}; }

  Transfers Count(const std::function<void()>& work) {
    const Transfers before = {counters_.to_device, counters_.to_host};
    work();
    return {counters_.to_device - before.to_device, counters_.to_host - before.to_host};
  }

  // What each further iteration of a loop costs. The graph takes a matrix and the number of
  // iterations.
  Transfers PerIteration(const std::string& graph) {
    TestModel cpu(graph), gpu(graph, OnGpu());
    const auto run = [&](int iterations) {
      const std::vector<Tensor> inputs = {RandomTensor(DataType::kFloat32, {4, 4}, random_),
                                          Tensor::Scalar(iterations)};
      const auto want = cpu.Run(inputs);
      EXPECT_EQ(want.status(), absl::OkStatus());
      return Count([&] { EXPECT_EQ(Difference(gpu.Run(inputs), want), ""); });
    };
    run(1);
    const Transfers few = run(5), many = run(6);
    return {many.to_device - few.to_device, many.to_host - few.to_host};
  }

  std::mt19937 random_{3};
  std::shared_ptr<gpu::SimulatedPlatform> platform_ = std::make_shared<gpu::SimulatedPlatform>();
  gpu::SimulatedPlatform::Counters& counters_ = platform_->counters();
  std::unique_ptr<Accelerator> accelerator_ = gpu::MakeAccelerator(platform_);
  Device device_ = TestDevice();
};

INSTANTIATE_TEST_SUITE_P(Optimized, PlaceTest, ::testing::Bool());

// A loop over a counter, a state, an invariant matrix, a bound and a list. `condition` defines `c`.
std::string Loop(std::string_view condition, std::string_view counter = "int32") {
  const std::string arguments = absl::StrFormat(
      "i = Arg %s[]\nh = Arg float32[4,4]\nx = Arg float32[4,4]\nn = Arg %s[]\nlist = Arg "
      "variant[]\n",
      counter, counter);
  return absl::StrFormat(R"(
    function cond
      %s%s
      return c
    function body
      %sone = Const %s[]{1}
      next = AddV2(i, one)
      w = Const float32[4,4]{0.5,-0.25,0.125}
      p = MatMul(h, w)
      s = AddV2(p, x)
      t = Tanh(s)
      pushed = TensorListPushBack(list, t)
      return next, t, x, n, pushed
    x = Arg float32[4,4]
    iterations = Arg int32[]
    n = Cast(iterations) DstT=%s
    zero = Const %s[]{0}
    any = Const int32[]{-1}
    empty = EmptyTensorList(any, any) element_dtype=float32
    loop = While(zero, x, x, n, empty) cond=cond body=body
    all = TensorListStack(loop:4, any) element_dtype=float32
    return all)",
                         arguments, condition, arguments, counter, counter, counter);
}

constexpr std::string_view kDeviceCondition = R"(
  axes = Const int32[2]{0,1}
  largest = Max(h, axes)
  bound = Const float32[]{100}
  is_bounded = Less(largest, bound)
  any = Const int32[]{-1}
  is_early = Less(i, n)
  c = LogicalAnd(is_bounded, is_early))";

TEST_P(PlaceTest, HostCounterMakesNoTransferPerIteration) {
  EXPECT_EQ(PerIteration(Loop("c = Less(i, n)")), (Transfers{0, 0}));
  EXPECT_EQ(PerIteration(Loop("c = Less(i, n)", "int64")), (Transfers{0, 0}));
}

TEST_P(PlaceTest, DeviceConditionMakesOneTransferPerIteration) {
  EXPECT_EQ(PerIteration(R"(
    function cond
      h = Arg float32[4,4]
      axes = Const int32[2]{0,1}
      least = Min(h, axes)
      zero = Const float32[]{0}
      c = Greater(least, zero)
      return c
    function body
      h = Arg float32[4,4]
      one = Const float32[]{1}
      next = Sub(h, one)
      return next
    x = Arg float32[4,4]
    iterations = Arg int32[]
    count = Cast(iterations) DstT=float32
    zeros = ZerosLike(x)
    start = AddV2(zeros, count)
    loop = While(start) cond=cond body=body
    return loop)"),
            (Transfers{0, 1}));
}

TEST_P(PlaceTest, ConditionOfHostAndDeviceValuesMakesOneTransferPerIteration) {
  EXPECT_EQ(PerIteration(Loop(kDeviceCondition)), (Transfers{0, 1}));
}

TEST_P(PlaceTest, FailedCopyEndsTheLoopWithItsStatus) {
  TestModel model(Loop(kDeviceCondition), OnGpu());
  platform_->FailCopyToHost(3);
  EXPECT_THAT(model.Call({"float32[4,4]{1}", "int32[]{1000000}"}),
              ::testing::AllOf(HasSubstr("INTERNAL"), HasSubstr("the simulated copy failed")));
  EXPECT_EQ(counters_.to_host, 3);
  EXPECT_THAT(model.Call({"float32[4,4]{0}", "int32[]{1}"}), HasSubstr("float32[1,4,4]{0 0"));
}

constexpr std::string_view kWithVariable = R"(
  x = Arg float32[?,4]
  handle = VarHandleOp dtype=float32 shape=[4,4] shared_name=w
  ones = Const float32[4,4]{1}
  init = AssignVariableOp(handle, ones)
  grow = AssignAddVariableOp(handle, ones)
  w = ReadVariableOp(handle) dtype=float32
  bias = Const float32[4]{1,2,3,4}
  p = MatMul(x, w)
  y = BiasAdd(p, bias)
  return y)";

TEST_P(PlaceTest, WeightsAreCopiedOnceUntilTheyChange) {
  TestModel model(kWithVariable, OnGpu());
  ASSERT_EQ(model.RunTarget("init"), absl::OkStatus());
  const auto call = [&](const std::string& want) {
    return Count([&] { EXPECT_EQ(model.Call({"float32[1,4]{1}"}), want); });
  };
  EXPECT_EQ(call("float32[1,4]{5 6 7 8}"), (Transfers{3, 1}));
  EXPECT_EQ(call("float32[1,4]{5 6 7 8}"), (Transfers{1, 1}));
  for (int step = 2; step < 10; ++step) {
    ASSERT_EQ(model.RunTarget("grow"), absl::OkStatus());
    call(absl::StrFormat("float32[1,4]{%d %d %d %d}", 4 * step + 1, 4 * step + 2, 4 * step + 3,
                         4 * step + 4));
  }
}

TEST_P(PlaceTest, SessionGivesAllDeviceMemoryBack) {
  TestModel(Loop("c = Less(i, n)"), OnGpu()).Call({"float32[4,4]{1}", "int32[]{9}"});
  EXPECT_GT(counters_.launches, 0);
  EXPECT_EQ(platform_->memory().bytes_in_use(), 0);
}

TEST_P(PlaceTest, SteadyCallsRepeatTheirCommands) {
  TestModel model(Loop("c = Less(i, n)"), OnGpu());
  const auto call = [&] {
    return model.Run({RandomTensor(DataType::kFloat32, {4, 4}, random_), Tensor::Scalar(100)})
        .status();
  };
  for (int run = 0; run < 2; ++run) ASSERT_EQ(call(), absl::OkStatus());
  counters_.issues = counters_.replays = 0;
  ASSERT_EQ(call(), absl::OkStatus());
  EXPECT_GT(counters_.replays, 1);
  EXPECT_EQ(counters_.issues, 0);
}

TEST_P(PlaceTest, AFailedRecordingFallsBackToSingleCommands) {
  TestModel cpu(Loop("c = Less(i, n)")), gpu(Loop("c = Less(i, n)"), OnGpu());
  platform_->FailRecordings(1000);
  for (int run = 0; run < 4; ++run) {
    const std::vector<Tensor> inputs = {RandomTensor(DataType::kFloat32, {4, 4}, random_),
                                        Tensor::Scalar(20)};
    EXPECT_EQ(Difference(gpu.Run(inputs), cpu.Run(inputs)), "");
  }
  EXPECT_EQ(counters_.replays, 0);
}

TEST_P(PlaceTest, NarrowFactorsReachTheLibraryAsTheyAre) {
  TestModel model(R"(
    x = Arg float32[200,200]
    narrow = Cast(x) DstT=bfloat16
    square = MatMul(narrow, narrow)
    y = Cast(square) DstT=float32
    return y)",
                  OnGpu());
  EXPECT_THAT(model.Call({"float32[200,200]{1}"}), HasSubstr("float32[200,200]{"));
  EXPECT_EQ(counters_.narrow_matmuls, 1);
}

constexpr std::string_view kSquares = R"(
  x = Arg float32[?]
  y = Square(x)
  z = Mul(x, y)
  return y, z)";

TEST_P(PlaceTest, TheMemoryLimitAndTheFractionBoundDeviceMemory) {
  const Tensor four_mebibytes = RandomTensor(DataType::kFloat32, {1 << 20}, random_);
  SessionOptions limited = OnGpu(), fraction = OnGpu();
  limited.max_memory_bytes = 15 << 20;
  fraction.gpu_memory_fraction = 0.002;
  for (const SessionOptions& options : {limited, fraction}) {
    TestModel model(kSquares, options);
    EXPECT_TRUE(absl::IsResourceExhausted(model.Run({four_mebibytes}).status()));
    EXPECT_EQ(model.Call({"float32[1]{2}"}), "float32[1]{4} float32[1]{8}");
  }
}

TEST_P(PlaceTest, IdleDeviceMemoryIsBoundedForAllPlansTogether) {
  constexpr int kPlans = 12;
  constexpr int64_t kLimit = 64 << 20;
  std::string text = "x0 = Arg float32[?]\n";
  for (int i = 0; i < kPlans; ++i) absl::StrAppendFormat(&text, "x%d = Tanh(x%d)\n", i + 1, i);
  SessionOptions options = OnGpu();
  options.max_memory_bytes = kLimit;
  TestModel model(text + "return x1", options);
  const ModelGraph& graph = model.session().graph();
  const std::vector<Edge> feeds = {graph.FindTensor("x0").value()};
  const std::vector<Tensor> inputs = {RandomTensor(DataType::kFloat32, {1 << 20}, random_)};
  for (int i = 1; i <= kPlans; ++i) {
    const std::vector<Edge> fetches = {graph.FindTensor(absl::StrCat("x", i)).value()};
    std::vector<Tensor> outputs(1);
    ASSERT_EQ(model.session().Run({feeds, fetches}, inputs, outputs), absl::OkStatus());
    EXPECT_LE(platform_->memory().bytes_in_use(), kLimit / 4);
  }
}

TEST_P(PlaceTest, BadIndexKeepsLaterEffectsFromHappening) {
  TestModel model(R"(
    table = Arg float32[4,4]
    index = Arg int32[]
    handle = VarHandleOp dtype=int32 shape=[] shared_name=count
    zero = Const int32[]{0}
    one = Const int32[]{1}
    init = AssignVariableOp(handle, zero)
    row = Gather(table, index)
    count = AssignAddVariableOp(handle, one, ^row)
    total = ReadVariableOp(handle, ^count) dtype=int32
    return total)",
                  OnGpu());
  ASSERT_EQ(model.RunTarget("init"), absl::OkStatus());
  EXPECT_THAT(model.Call({"float32[4,4]{1}", "int32[]{4}"}),
              HasSubstr("indices[0] = 4 is not in [0, 4)"));
  EXPECT_EQ(model.Call({"float32[4,4]{1}", "int32[]{3}"}), "int32[]{1}");
}

TEST_P(PlaceTest, BranchesAndSwitchesMixMemories) {
  constexpr std::string_view kGraph = R"(
    function on_device
      x = Arg float32[2,3]
      y = Exp(x)
      return y
    function on_host
      x = Arg float32[2,3]
      k = Const int32[]{3}
      y = TopKV2(x, k)
      return y
    x = Arg float32[2,3]
    axes = Const int32[2]{0,1}
    sum = Sum(x, axes)
    zero = Const float32[]{0}
    positive = Greater(sum, zero)
    y = If(positive, x) then_branch=on_device else_branch=on_host
    sides = Switch(y, positive)
    negated = Neg(sides)
    kept = Identity(x, ^negated)
    z = Merge(kept, sides:1)
    return y, z)";
  TestModel cpu(kGraph), gpu(kGraph, OnGpu());
  for (int run = 0; run < 8; ++run) {
    const Tensor x = RandomTensor(DataType::kFloat32, {2, 3}, random_);
    EXPECT_EQ(Difference(gpu.Run({x}), cpu.Run({x}).value()), "");
  }
}

TEST_P(PlaceTest, ExplainShowsEachStepAndCopy) {
  TestModel model(R"(
    x = Arg float32[?,4]
    w = Const float32[4,4]{1}
    p = MatMul(x, w)
    shape = Shape(p)
    twice = AddV2(shape, shape)
    k = Const int32[]{2}
    top = TopKV2(p, k)
    return top, twice)",
                  OnGpu());
  const ModelGraph& graph = model.session().graph();
  const std::vector<Edge> feeds = {graph.FindTensor("x").value()},
                          fetches = {graph.FindTensor("top").value(),
                                     graph.FindTensor("twice").value()};
  EXPECT_EQ(Explain(model.session(), {feeds, fetches}).value(), R"(copy x to the GPU
copy w to the GPU, once
gpu  MatMul p
copy p to the host
cpu  TopKV2 top
cpu  Shape shape
cpu  AddV2 twice

Steps: 3 on the CPU, 1 on the GPU. Copies: 1 to the GPU, 1 to the host, 1 of weights.
)");
}

}  // namespace

}  // namespace runnel

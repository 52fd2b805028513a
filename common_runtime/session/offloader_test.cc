#include <atomic>
#include <chrono>
#include <memory>
#include <random>
#include <string>
#include <thread>
#include <vector>

#include "absl/functional/function_ref.h"
#include "framework/base/log.h"
#include "gtest/gtest.h"
#include "kernels/gpu/gpu_accelerator.h"
#include "kernels/gpu/simulator/simulated_platform.h"
#include "testing/expect.h"
#include "testing/loop_graphs.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

constexpr int64_t kLarge = 1000;

std::atomic<int> slow_calls = 0;

// This stands in for work that a GPU does faster: the CPU's Neg sleeps over a large input.
absl::Status SlowNeg(KernelContext& c) {
  if (c.input(0).size() >= kLarge) {
    ++slow_calls;
    std::this_thread::sleep_for(std::chrono::milliseconds(40));
  }
  for (int64_t i = 0; i < c.input(0).size(); ++i)
    c.output(0).data<float>()[i] = -c.input(0).data<float>()[i];
  return absl::OkStatus();
}

struct Machine {
  Machine() {
    cpu.kernels.Add("Neg", SlowNeg);
    with_gpu.accelerator = accelerator.get();
  }

  std::shared_ptr<gpu::SimulatedPlatform> platform = std::make_shared<gpu::SimulatedPlatform>();
  std::unique_ptr<Accelerator> accelerator = gpu::MakeAccelerator(platform);
  Device cpu = TestDevice(), with_gpu = TestDevice();
};

class OffloaderTest : public ::testing::Test {
 protected:
  // The machine is never destroyed, since a rehearsal's last step may outlast its session.
  static Machine& machine() {
    static auto* const made = new Machine;
    return *made;
  }

  SessionOptions Auto() const {
    return {.device = &machine().cpu, .find_gpu = [searches = searches_] {
              ++*searches;
              return &machine().with_gpu;
            }};
  }

  // Rehearsals use the GPU too, so this looks at what the call leaves undone on the CPU.
  static bool RanOnGpu(TestModel& model, const Tensor& input) {
    const int before = slow_calls;
    EXPECT_EQ(model.Run({input}).status(), absl::OkStatus());
    return slow_calls == before;
  }

  static bool Eventually(absl::FunctionRef<bool()> condition) {
    for (int attempt = 0; attempt < 1000; ++attempt) {
      if (condition()) return true;
    }
    return false;
  }

  Tensor Random(const Shape& shape) { return RandomTensor(DataType::kFloat32, shape, random_); }

  std::mt19937 random_{4};
  std::shared_ptr<std::atomic<int>> searches_ = std::make_shared<std::atomic<int>>(0);
};

constexpr char kNegation[] = "x = Arg float32[?]\ny = Neg(x)\nreturn y";

TEST_F(OffloaderTest, MovesOnlyTheSizesThatGain) {
  TestModel model(kNegation, Auto());
  const Tensor large = Random({kLarge}), small = Random({8});
  EXPECT_FALSE(RanOnGpu(model, large));
  ASSERT_TRUE(Eventually([&] { return RanOnGpu(model, large); }));

  const std::atomic<int64_t>& launches = machine().platform->counters().launches;
  const int64_t before = launches;
  EXPECT_EQ(Difference(model.Run({small}), TestModel(kNegation).Run({small})), "");
  EXPECT_EQ(launches, before);
  EXPECT_EQ(Difference(model.Run({large}), TestModel(kNegation).Run({large})), "");
  EXPECT_GT(launches, before);
}

TEST_F(OffloaderTest, RehearsalsLeaveVariablesAlone) {
  TestModel model(R"(
    x = Arg float32[?]
    handle = VarHandleOp dtype=int32 shape=[] shared_name=calls
    zero = Const int32[]{0}
    one = Const int32[]{1}
    init = AssignVariableOp(handle, zero)
    add = AssignAddVariableOp(handle, one)
    calls = ReadVariableOp(handle, ^add) dtype=int32
    y = Neg(x)
    return calls, y)",
                  Auto());
  ASSERT_OK(model.RunTarget("init"));
  const Tensor large = Random({kLarge});
  int calls = 0;
  ASSERT_TRUE(Eventually([&] {
    ++calls;
    return RanOnGpu(model, large);
  }));
  EXPECT_EQ(model.Run({large})->front().data<int32_t>()[0], calls + 1);
}

TEST_F(OffloaderTest, ACallThatFailsOnTheGpuIsRepeatedOnTheCpu) {
  TestModel model(kNegation, Auto());
  const Tensor large = Random({kLarge});
  ASSERT_TRUE(Eventually([&] { return RanOnGpu(model, large); }));
  const int64_t failing_copy = machine().platform->counters().to_host + 1;
  machine().platform->FailCopyToHost(failing_copy);
  EXPECT_EQ(Difference(model.Run({large}), TestModel(kNegation).Run({large})), "");
  EXPECT_EQ(machine().platform->counters().to_host, failing_copy);
  EXPECT_FALSE(RanOnGpu(model, large));
}

TEST_F(OffloaderTest, DeterministicModeNeverLooksForAGpu) {
  SessionOptions options = Auto();
  options.is_deterministic = true;
  TestModel model(kNegation, options);
  for (int call = 0; call < 8; ++call) EXPECT_FALSE(RanOnGpu(model, Random({kLarge})));
  EXPECT_EQ(*searches_, 0);
}

TEST_F(OffloaderTest, APlanThatPrintsIsNeverRehearsed) {
  TestModel model(R"(
    x = Arg float32[?]
    text = Const string[]{""}
    print = PrintV2(text) end=""
    y = Neg(x, ^print)
    return y)",
                  Auto());
  for (int call = 0; call < 8; ++call) EXPECT_FALSE(RanOnGpu(model, Random({kLarge})));
  EXPECT_EQ(*searches_, 0);
}

TEST_F(OffloaderTest, SmallLoopsAndModelsStayOnTheCpu) {
  // These stand for the benchmark's rk4_ode, scalar_loop and mlp_b1.
  constexpr char kPerceptron[] = R"(
    first = Const float32[4,32]{0.1,-0.2}
    second = Const float32[32,4]{0.3,0.1}
    wide = MatMul(x, first)
    hidden = Tanh(wide)
    y = MatMul(hidden, second))";
  const Tensor row = Random({1, 4}), limit = Tensor::Scalar(2000.0F);
  const std::vector<std::pair<std::string, std::vector<Tensor>>> models = {
      {RepeatedGraph("float32[1,4]", kPerceptron), {row, limit}},
      {RepeatedGraph("float32[]", "y = Tanh(x)"), {Random({}), limit}},
      {std::string("x = Arg float32[1,4]") + kPerceptron + "\nreturn y", {row}}};
  for (const auto& [text, inputs] : models) {
    TestModel model(text, Auto());
    std::atomic<bool> has_lost = false;
    SetLogSink([&](const std::string& line) {
      if (line.ends_with("on the GPU") || line.starts_with("a plan stays on the CPU"))
        has_lost = true;
    });
    // A loop is tried on the GPU and loses. The calls of the last model are too short to be tried.
    const bool is_loop = inputs.size() > 1;
    for (int call = 0; is_loop ? !has_lost : call < 20'000; ++call)
      ASSERT_OK(model.Run(inputs).status());
    SetLogSink(nullptr);
    const int64_t before = machine().platform->counters().launches;
    ASSERT_OK(model.Run(inputs).status());
    EXPECT_EQ(machine().platform->counters().launches, before) << text;
  }
}

}  // namespace
}  // namespace runnel

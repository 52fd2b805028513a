#include <random>

#include "absl/strings/str_format.h"
#include "compiler/jit/jit.h"
#include "compiler/simulator/simulated_grid.h"
#include "gtest/gtest.h"
#include "kernels/gpu/gpu_accelerator.h"
#include "kernels/gpu/simulator/simulated_platform.h"
#include "testing/attention_graphs.h"
#include "testing/expect.h"
#include "testing/loop_graphs.h"
#include "testing/test_model.h"

namespace runnel::jit {
namespace {

// Counts what passes between the host and the simulated GPU while generated code runs.
class DeviceTrafficTest : public ::testing::Test {
 protected:
  DeviceTrafficTest() { device_.accelerator = accelerator_.get(); }

  SessionOptions OnGpu() const {
    return {.device = &device_,
            .compiler = MakeJit(
                {.mode = Options::Mode::kAlways, .load_kernel = codegen::LoadSimulatedKernel})};
  }

  // The copies to the host and the waits of one call, whose results must be the CPU's.
  int64_t RoundTripsOf(TestModel& gpu, const std::string& text, const std::vector<Tensor>& inputs) {
    const int64_t before = counters_.to_host + counters_.waits;
    EXPECT_EQ(Difference(gpu.Run(inputs), TestModel(text).Run(inputs), 1e-3), "");
    return counters_.to_host + counters_.waits - before;
  }

  Tensor Random(const Shape& shape) { return RandomTensor(DataType::kFloat32, shape, random_); }

  std::mt19937 random_{9};
  std::shared_ptr<gpu::SimulatedPlatform> platform_ = std::make_shared<gpu::SimulatedPlatform>();
  gpu::SimulatedPlatform::Counters& counters_ = platform_->counters();
  std::unique_ptr<Accelerator> accelerator_ = gpu::MakeAccelerator(platform_);
  Device device_ = TestDevice();
};

constexpr char kMatMulBody[] = "p = MatMul(x, x) transpose_b=true\ny = Softmax(p)";

TEST_F(DeviceTrafficTest, NoLoopReturnsToTheHostBetweenIterations) {
  for (const char* body : {"y = Tanh(x)", kMatMulBody}) {
    const std::string text = RepeatedGraph("float32[48,48]", body);
    TestModel gpu(text, OnGpu());
    const Tensor x = Random({48, 48});
    for (int call = 0; call < 2; ++call) RoundTripsOf(gpu, text, {x, Tensor::Scalar(0.0F)});
    EXPECT_EQ(RoundTripsOf(gpu, text, {x, Tensor::Scalar(9.0F)}),
              RoundTripsOf(gpu, text, {x, Tensor::Scalar(0.0F)}));
  }
}

TEST_F(DeviceTrafficTest, TheHostDrivesALoopThatCannotBeRecorded) {
  const std::string text = RepeatedGraph("float32[48,48]", kMatMulBody);
  TestModel gpu(text, OnGpu());
  platform_->FailRecordings(1000);
  EXPECT_GT(RoundTripsOf(gpu, text, {Random({48, 48}), Tensor::Scalar(9.0F)}), 10);
  EXPECT_GT(counters_.generated_launches, 10);
}

TEST_F(DeviceTrafficTest, ARecurrentCellKeepsItsWeightsInRegisters) {
  TestModel gpu(RecurrentGraph(9, 1, 48), OnGpu());
  const std::string schedule = gpu.Prepare({Random({9, 1, 48}), Tensor::Scalar(9)})
                                   ->Explain(ManagedPlan::Detail::kGpuSchedule);
  EXPECT_CONTAINS(schedule, "with resident weights");
}

// Each iteration attends to a cache and to a new key and value, and then stores those.
constexpr char kDecoder[] = R"(
  function goes_on
    n = Arg int32[]
    q = Arg float32[6,1,16]
    cache = Arg float32[2,6,40,16]
    zero = Const int32[]{0}
    more = Greater(n, zero)
    return more
  function step
    n = Arg int32[]
    q = Arg float32[6,1,16]
    cache = Arg float32[2,6,40,16]
    zero = Const int32[]{0}
    one = Const int32[]{1}
    key = Tanh(q)
    value = Sigmoid(q)
    past = Unpack(cache) num=2
    keys = ConcatV2(past, key, one)
    values = ConcatV2(past:1, value, one)
    scores = BatchMatMulV2(q, keys) adj_y=true
    weights = Softmax(scores)
    next_q = BatchMatMulV2(weights, values)
    place = Pack(zero, zero, n, zero)
    both = Pack(key, value)
    next_cache = XlaDynamicUpdateSlice(cache, both, place)
    next_n = Sub(n, one)
    return next_n, next_q, next_cache
  q = Arg float32[6,1,16]
  cache = Arg float32[2,6,40,16]
  n = Arg int32[]
  loop = While(n, q, cache) cond=goes_on body=step
  return loop:1)";

TEST_F(DeviceTrafficTest, ADecoderReadsAndUpdatesItsCacheInPlace) {
  TestModel gpu(kDecoder, OnGpu());
  const auto inputs_for = [&](int iterations) {
    return std::vector{Random({6, 1, 16}), Random({2, 6, 40, 16}), Tensor::Scalar(iterations)};
  };
  for (int call = 0; call < 2; ++call) RoundTripsOf(gpu, kDecoder, inputs_for(1));
  EXPECT_EQ(RoundTripsOf(gpu, kDecoder, inputs_for(7)), RoundTripsOf(gpu, kDecoder, inputs_for(2)));
  const std::string schedule =
      gpu.Prepare(inputs_for(1))->Explain(ManagedPlan::Detail::kGpuSchedule);
  const std::string loop = schedule.substr(schedule.find("while {"));
  EXPECT_CONTAINS(loop, "parallel 6 rows");
  // These would be copies of the keys, of the values or of both.
  for (const char* copy : {"nest [3840]", "nest [6,640]", "nest [7680]"})
    EXPECT_EQ(loop.find(copy), std::string::npos) << loop;
}

TEST_F(DeviceTrafficTest, ASoftmaxIsOneKernel) {
  const std::string text = "x = Arg float32[20,100]\ny = Softmax(x)\nreturn y";
  TestModel gpu(text, OnGpu());
  RoundTripsOf(gpu, text, {Random({20, 100})});
  EXPECT_EQ(counters_.generated_launches, 1);
}

TEST_F(DeviceTrafficTest, NarrowFactorsReachTheLibraryAsTheyAre) {
  TestModel gpu(R"(
    x = Arg bfloat16[64,64]
    p = MatMul(x, x)
    y = Relu(p)
    return y)",
                OnGpu());
  ASSERT_OK(gpu.Run({RandomTensor(DataType::kBfloat16, {64, 64}, random_)}).status());
  EXPECT_EQ(counters_.narrow_matmuls, 1);
  EXPECT_EQ(counters_.generated_launches, 1);
}

TEST_F(DeviceTrafficTest, AttentionOverALongSequenceTakesLinearMemory) {
  // The scores alone would take 8 KiB for each token.
  constexpr int64_t kTokens = 2048;
  SessionOptions options = OnGpu();
  options.max_memory_bytes = (32 << 20) + (kTokens << 12);  // With the library's workspace.
  const std::string text = AttentionGraphs()[0].text;
  TestModel gpu(text, options);
  RoundTripsOf(gpu, text, RandomAttentionInputs({1, 1, kTokens, kTokens, 4}, random_));
}

TEST_F(DeviceTrafficTest, AVariableStaysOnTheGpuBetweenCalls) {
  TestModel gpu(R"(
    x = Arg float32[100,1]
    handle = VarHandleOp dtype=float32 shape=[100,100] shared_name=total
    zeros = Const float32[100,100]{0}
    init = AssignVariableOp(handle, zeros)
    change = MatMul(x, x) transpose_b=true
    add = AssignAddVariableOp(handle, change)
    total = ReadVariableOp(handle, ^add) dtype=float32
    axes = Const int32[2]{0,1}
    largest = Max(total, axes)
    return largest)",
                OnGpu());
  ASSERT_OK(gpu.RunTarget("init"));
  EXPECT_EQ(gpu.Call({"float32[100,1]{2}"}), "float32[]{4}");
  const int64_t before = counters_.bytes_to_device;
  for (int call = 2; call < 6; ++call)
    EXPECT_EQ(gpu.Call({"float32[100,1]{2}"}), absl::StrFormat("float32[]{%d}", 4 * call));
  EXPECT_EQ(counters_.bytes_to_device - before, 4 * 400);
}

TEST_F(DeviceTrafficTest, VersionsOfTheCodeShareOneCopyOfAWeight) {
  TestModel gpu(
      "x = Arg float32[?,200]\nw = Const float32[200,200]{1,2,3}\np = MatMul(x, w)\ny = "
      "Tanh(p)\nreturn y",
      OnGpu());
  for (const int64_t rows : {1, 2, 3}) ASSERT_OK(gpu.Run({Random({rows, 200})}).status());
  EXPECT_EQ(gpu.Prepare({Random({1, 200})})->compiles(), 2);
  EXPECT_EQ(counters_.bytes_to_device, (200 + 1 + 2 + 3) * 200 * sizeof(float));
}

TEST_F(DeviceTrafficTest, NoKernelIsGeneratedUnlessTheUserAsks) {
  const std::string text = RepeatedGraph("float32[48,48]", "y = Tanh(x)");
  SessionOptions options = OnGpu();
  options.compiler =
      MakeJit({.is_deterministic = true, .load_kernel = codegen::LoadSimulatedKernel});
  TestModel gpu(text, options);
  RoundTripsOf(gpu, text, {Random({48, 48}), Tensor::Scalar(9.0F)});
  EXPECT_GT(counters_.launches, 0);
  EXPECT_EQ(counters_.generated_launches, 0);
}

}  // namespace
}  // namespace runnel::jit

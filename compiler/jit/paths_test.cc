#include <array>
#include <list>
#include <memory>
#include <random>

#include "absl/strings/str_cat.h"
#include "common_runtime/executor/region_compiler.h"
#include "compiler/ir/evaluator.h"
#include "compiler/jit/device_caller.h"
#include "compiler/jit/jit.h"
#include "compiler/jit/kernel_library.h"
#include "compiler/jit/native_module.h"
#include "compiler/jit/variable_snapshot.h"
#include "compiler/lowering/lower.h"
#include "compiler/lowering/slice_rules.h"
#include "compiler/passes/pipeline.h"
#include "compiler/schedule/pipeline.h"
#include "compiler/simulator/simulated_grid.h"
#include "framework/base/errors.h"
#include "framework/memory/device_memory.h"
#include "framework/weights/weight_store.h"
#include "gtest/gtest.h"
#include "kernels/gpu/gpu_accelerator.h"
#include "kernels/gpu/simulator/simulated_platform.h"
#include "testing/graph_text.h"
#include "testing/random_array_graph.h"
#include "testing/random_graph.h"
#include "testing/random_list_graph.h"
#include "testing/random_size_graph.h"
#include "testing/test_model.h"

namespace runnel::jit {
namespace {

// Sets each stage of the compiler against the executor, on random graphs.

enum class Stage : uint8_t { kLowered, kOptimized, kNative, kGrid };

struct Path {
  std::string name;
  Stage stage;
  codegen::Machine machine = {};
  schedule::GridTarget grid = {};
  bool stands_alone = false;
};

std::vector<Path> Paths() {
  std::vector<Path> paths = {
      {"lowered", Stage::kLowered},
      {"optimized", Stage::kOptimized},
      {"host", Stage::kNative, codegen::Machine::Host()},
      {"baseline", Stage::kNative, codegen::Machine::Baseline()},
      {"gpu_block", Stage::kGrid, {}, {.threads = 64}},
      {"gpu_grid",
       Stage::kGrid,
       {},
       {.blocks = 3, .threads = 64, .shared_bytes = 2000, .block_work = 400, .library_work = 2000}},
      {"gpu_cluster",
       Stage::kGrid,
       {},
       {.blocks = 2,
        .threads = 32,
        .cluster_blocks = 2,
        .block_work = 50,
        .may_reorder_sums = false}}};
  if (codegen::Machine::Host().TargetFor(1).vector_bytes == 64)
    paths.push_back({"avx2", Stage::kNative, {"haswell", "+avx2,+fma"}});
  return paths;
}

const Accelerator& SimulatedGpu() {
  static const Accelerator* const gpu =
      gpu::MakeAccelerator(std::make_shared<gpu::SimulatedPlatform>()).release();
  return *gpu;
}

// Keeps each lowering for the calls that its signature covers, and has no executor to fall back
// on. It drops what a call writes to variables.
class PathRunner final : public FunctionRunner {
 public:
  PathRunner(const Plan& plan, const Path& path)
      : plan_(plan), path_(path), variables_(lowering::FindVariables(plan)) {}

  absl::Status Call(RunContext& run, std::span<Tensor> arguments, Arguments /*use*/,
                    std::span<Tensor> results) override {
    VariableSnapshot snapshot(variables_);
    const std::span<const Tensor> tensors = snapshot.Take(run, arguments).value();
    calls_.push_back(lowering::CallShape::Of(tensors));
    std::vector<int64_t> symbols;
    auto version = std::ranges::find_if(
        versions_, [&](const Version& it) { return it.lowered.signature.Bind(tensors, symbols); });
    if (version == versions_.end()) {
      ASSIGN_OR_RETURN(Version compiled, Compile(tensors, run.workers->size()));
      version = versions_.insert(version, std::move(compiled));
      if (!version->lowered.signature.Bind(tensors, symbols))
        return Internal("the signature does not cover its example");
    }
    const lowering::Lowered& lowered = version->lowered;
    std::vector<Tensor> operands;
    for (const int index : lowered.parameters) operands.push_back(tensors[index]);
    KernelLibrary library(lowered.callees, lowered.rereads);
    library.Bind(run, snapshot.variables());
    const absl::StatusOr<std::vector<Tensor>> outputs =
        Run(run, *version, library, symbols, operands);
    if (absl::IsInvalidArgument(outputs.status()) && version->checks_window)
      return Unimplemented("the executor may clamp the slice");
    RETURN_IF_ERROR(outputs.status());
    auto next = outputs->begin();
    for (size_t i = 0; i < results.size(); ++i) {
      const std::optional<lowering::Opaque>& source = lowered.results[i];
      results[i] = source.has_value() ? tensors[source->argument] : *next++;
    }
    return absl::OkStatus();
  }

 private:
  struct Version {
    lowering::Lowered lowered;
    std::optional<NativeModule> native = {};
    std::optional<DeviceModule> device = {};
    bool checks_window = false;
  };

  absl::StatusOr<Version> Compile(std::span<const Tensor> tensors, int workers) {
    const Step* culprit = nullptr;
    Version version;
    ASSIGN_OR_RETURN(
        version.lowered,
        lowering::Lower(plan_, variables_, lowering::Signature::Generalize(tensors, calls_),
                        &culprit, {.stands_alone = path_.stands_alone}));
    ir::Module& module = version.lowered.module;
    ir::ForEachInstruction(module.body, [&](const ir::Instruction& it) {
      version.checks_window |= it.text == lowering::kWindowCheck;
    });
    // No result may rest on the typical sizes, so half of the versions get ones that mislead.
    if (random_() % 2 == 0) {
      for (int64_t& typical : module.symbols) typical = int64_t{1} << random_() % 11;
    }
    if (path_.stage != Stage::kLowered) RETURN_IF_ERROR(ir::Optimize(module));
    if (path_.stage == Stage::kGrid) {
      if (!version.lowered.callees.empty())
        return Unimplemented("the plan is not placed on the GPU");
      ASSIGN_OR_RETURN(DeviceModuleBuilder builder,
                       DeviceModuleBuilder::Begin(version.lowered, path_.grid,
                                                  {.load_kernel = codegen::LoadSimulatedKernel}));
      while (!builder.is_done()) RETURN_IF_ERROR(builder.LoadNextKernel());
      version.device = std::move(builder).Finish();
    }
    if (path_.stage != Stage::kNative) return version;
    ASSIGN_OR_RETURN(schedule::Program program,
                     schedule::Schedule(module, path_.machine.TargetFor(workers)));
    NativeModuleBuilder builder(std::move(program), workers, path_.machine);
    while (!builder.can_link()) RETURN_IF_ERROR(builder.CompileNextRoutine());
    ASSIGN_OR_RETURN(version.native, std::move(builder).Link());
    return version;
  }

  absl::StatusOr<std::vector<Tensor>> Run(RunContext& run, const Version& version,
                                          KernelLibrary& library,
                                          const std::vector<int64_t>& symbols,
                                          const std::vector<Tensor>& operands) const {
    const lowering::Lowered& lowered = version.lowered;
    if (path_.stage == Stage::kLowered || path_.stage == Stage::kOptimized)
      return ir::Evaluate(lowered.module, symbols, operands, &library);
    std::vector<const void*> pointers;
    for (const Tensor& operand : operands) pointers.push_back(operand.data());
    std::vector<Tensor> outputs(lowered.module.body.yields.size());
    const absl::Status status =
        path_.stage == Stage::kGrid
            ? RunOnGpu(run, *version.device, symbols, operands, outputs)
            : NativeCaller(*version.native, &library).Call(run, symbols, pointers, outputs);
    RETURN_IF_ERROR(absl::IsAborted(status) ? absl::InvalidArgumentError("a check has failed")
                                            : status);
    return outputs;
  }

  static absl::Status RunOnGpu(RunContext run, const DeviceModule& module,
                               std::span<const int64_t> symbols,
                               const std::vector<Tensor>& operands, std::span<Tensor> outputs) {
    const auto memory =
        std::make_shared<DeviceMemory>(SimulatedGpu().lasting_memory(), SIZE_MAX, nullptr);
    const std::shared_ptr<Stream> stream = SimulatedGpu().OpenStream(memory).value();
    WeightStore weights;
    run.stream = stream.get();
    run.weights = &weights;
    std::vector<const Tensor*> arguments;
    for (const Tensor& operand : operands) arguments.push_back(&operand);
    return DeviceCaller(module, nullptr, 0).Call(run, symbols, arguments, outputs);
  }

  const Plan& plan_;
  const Path& path_;
  const std::vector<lowering::VariableSource> variables_;
  std::vector<lowering::CallShape> calls_;
  std::list<Version> versions_;
  std::minstd_rand random_{static_cast<uint32_t>(plan_.steps.size())};
};

class PathCompiler final : public RegionCompiler {
 public:
  explicit PathCompiler(Path path) : path_(std::move(path)) {}

  std::shared_ptr<const ManagedPlan> Manage(std::shared_ptr<const Plan> plan,
                                            const Resources& /*resources*/) const override {
    return std::make_shared<Managed>(std::move(plan), path_);
  }

 private:
  struct Managed final : ManagedPlan {
    size_t code_bytes() const override { return 0; }
    Managed(std::shared_ptr<const Plan> whole, const Path& way)
        : plan(std::move(whole)), path(way) {}
    absl::StatusOr<const Plan*> Get() const override { return plan.get(); }
    std::unique_ptr<FunctionRunner> NewRunner() const override {
      return std::make_unique<PathRunner>(*plan, path);
    }
    absl::Status Prepare(RunContext& /*run*/,
                         std::span<const Tensor> /*arguments*/) const override {
      return absl::OkStatus();
    }
    std::function<bool()> PrepareInSteps(RunContext& /*run*/,
                                         std::span<const Tensor> /*arguments*/) const override {
      return [] { return false; };
    }
    std::string Explain(Detail /*detail*/) const override { return path.name; }
    int compiles() const override { return 0; }

    std::shared_ptr<const Plan> plan;
    const Path& path;
  };

  const Path path_;
};

// `--gtest_repeat=N --gtest_shuffle` tries other graphs.
uint32_t Seed(int index) {
  return (GTEST_FLAG_GET(shuffle) ? ::testing::UnitTest::GetInstance()->random_seed() * 1000 : 0) +
         index;
}

std::string Describe(const std::vector<Tensor>& inputs) {
  std::string text;
  for (const Tensor& input : inputs)
    text += " " + (input.rank() == 0 ? PrintTensor(input) : input.Describe());
  return text;
}

class PathsTest : public ::testing::TestWithParam<Path> {
 protected:
  // Returns how many of the calls the compiler took on.
  static int Compare(const std::string& text, int index,
                     const std::vector<std::vector<Tensor>>& calls) {
    // The graph passes drop an unused value, and with it its error, so both sides run them or
    // neither.
    TestModel executor(text, {.optimize = index % 2 == 0});
    TestModel compiled(text, {.threads = 1 + index % 3,
                              .optimize = index % 2 == 0,
                              .compiler = std::make_shared<PathCompiler>(GetParam())});
    int taken = 0;
    for (const std::vector<Tensor>& inputs : calls) {
      const absl::StatusOr<std::vector<Tensor>> got = compiled.Run(inputs);
      if (absl::IsUnimplemented(got.status())) continue;
      ++taken;
      EXPECT_EQ(Difference(got, executor.Run(inputs), 1e-3), "")
          << "seed " << Seed(index) << ", call " << taken << ":" << Describe(inputs) << "\n"
          << text;
    }
    return taken;
  }
};

TEST_P(PathsTest, AgreesOnArrays) {
  constexpr int kGraphs = 40;
  int taken = 0;
  for (int i = 0; i < kGraphs; ++i) {
    std::mt19937 random(Seed(i));
    const RandomArrayGraph graph(random);
    // The first call has a fixed shape, and the second makes the batch a symbol.
    taken +=
        Compare(graph.text(), i,
                {graph.Inputs(1 + random() % 33, random), graph.Inputs(1 + random() % 20, random)});
  }
  EXPECT_GE(taken, 2 * kGraphs * 9 / 10);
}

TEST_P(PathsTest, AgreesOnControlFlow) {
  constexpr int kGraphs = 40;
  int taken = 0;
  for (int i = 0; i < kGraphs; ++i) {
    std::mt19937 random(Seed(i));
    const std::string text = RandomGraph(random, {.dataflow_control = false});
    taken += Compare(text, i, {RandomGraphInputs(random), RandomGraphInputs(random)});
  }
  // A For whose limit depends on the data is declined.
  EXPECT_GE(taken, kGraphs / 2);
}

TEST_P(PathsTest, AgreesOnListsAndTensorArrays) {
  constexpr int kGraphs = 60;
  int taken = 0;
  for (int i = 0; i < kGraphs; ++i) {
    std::mt19937 random(Seed(i));
    const std::string text =
        RandomListGraph(i % 4 == 3 ? ListKind::kTensorList : ListKind::kTensorArray, random);
    taken += Compare(text, i, {RandomListGraphInputs(random), RandomListGraphInputs(random)});
  }
  EXPECT_GE(taken, 2 * kGraphs * 3 / 4);
}

TEST_P(PathsTest, AgreesWhileSizesVary) {
  constexpr int kGraphs = 25, kCalls = 12;
  int taken = 0;
  for (int i = 0; i < kGraphs; ++i) {
    std::mt19937 random(Seed(i));
    RandomSizeGraph graph(random);
    std::vector<std::vector<Tensor>> calls(kCalls);
    for (std::vector<Tensor>& inputs : calls) inputs = graph.NextInputs(random);
    taken += Compare(graph.text(), i, calls);
  }
  EXPECT_GE(taken, kGraphs * kCalls / 2);
}

TEST_P(PathsTest, AgreesOnMatMulsThatShareTheExecutorsPanels) {
  constexpr int kGraphs = 8;
  int taken = 0;
  for (int i = 0; i < kGraphs; ++i) {
    std::mt19937 random(Seed(i));
    const auto upto = [&](int most) { return static_cast<int64_t>(1 + random() % most); };
    const int64_t depth = upto(40), columns = upto(300);
    std::string weights;
    for (int64_t k = 0; k < depth * columns; ++k) absl::StrAppend(&weights, upto(9) - 5, ",");
    // The table makes the weights large, at no cost in arithmetic.
    const std::string text = absl::StrFormat(
        R"(x = Arg float32
           i = Arg int32[]
           table = Const float32[2100000]{1,2}
           w = Const float32[%s]{%s}
           r = Relu(x)
           p = MatMul(r, w) transpose_b=%v
           shift = Gather(table, i)
           y = AddV2(p, shift)
           return y)",
        i % 3 == 0 ? absl::StrCat(columns, ",", depth) : absl::StrCat(depth, ",", columns), weights,
        i % 3 == 0);
    std::vector<std::vector<Tensor>> calls;
    for (const int64_t rows : {i % 4 == 0 ? 1 : upto(16), upto(40)})
      calls.push_back({RandomTensor(DataType::kFloat32, {rows, depth}, random), Tensor::Scalar(0)});
    taken += Compare(text, i, calls);
  }
  EXPECT_EQ(taken, 2 * kGraphs);
}

INSTANTIATE_TEST_SUITE_P(, PathsTest, ::testing::ValuesIn(Paths()),
                         [](const auto& path) { return path.param.name; });

TEST(StandAlonePathTest, AgreesOnConvolutionsAndPools) {
  const auto compiler = std::make_shared<PathCompiler>(
      Path{"alone", Stage::kNative, codegen::Machine::Host(), {}, true});
  for (int i = 0; i < 40; ++i) {
    std::mt19937 random(Seed(i));
    const auto upto = [&](int most) { return static_cast<int64_t>(1 + random() % most); };
    const int64_t channels = upto(20), rows = upto(4), columns = upto(4), stride = upto(2);
    const std::string op =
        std::array{"Conv2D", "DepthwiseConv2dNative", "MaxPool", "AvgPool"}[i % 4];
    const std::string text = absl::StrFormat(
        "x = Arg float32\nw = Arg float32\ny = %s%s strides=[1,%d,%d,1] padding=%s\nreturn y", op,
        op.ends_with("Pool")
            ? absl::StrFormat("(x) ksize=[1,%d,%d,1]", rows, columns)
            : absl::StrFormat("(x, w) dilations=[1,%d,1,1]", stride == 1 ? upto(2) : 1),
        stride, stride, upto(2) == 1 ? "SAME" : "VALID");
    const std::vector<Tensor> inputs = {
        RandomTensor(DataType::kFloat32, {upto(3), 6 + upto(6), 3 + upto(9), channels}, random),
        RandomTensor(DataType::kFloat32, {rows, columns, channels, upto(3)}, random)};
    EXPECT_EQ(Difference(TestModel(text, {.compiler = compiler}).Run(inputs),
                         TestModel(text).Run(inputs)),
              "")
        << text;
  }
}

TEST(StandAlonePathTest, AgreesOnEpiloguesThatNormalize) {
  const auto compiler = std::make_shared<PathCompiler>(
      Path{"alone", Stage::kNative, codegen::Machine::Host(), {}, true});
  std::mt19937 random(1);
  const Tensor x = RandomTensor(DataType::kFloat32, {2, 3, 4, 2}, random);
  for (const char* matmul :
       {"w = Const float32[2,2]{1,2,3,4}\np = BatchMatMulV2(x, w)",
        "w = Const float32[1,1,2,2]{1,2,3,4}\np = Conv2D(x, w) strides=[1,1,1,1] padding=SAME",
        "w = Const float32[2,1,2,1]{1,2,3,4}\n"
        "p = DepthwiseConv2dNative(x, w) strides=[1,1,1,1] padding=SAME"}) {
    for (const char* scaling : {"Mul", "RealDiv"}) {
      const std::string text = absl::StrFormat(
          "x = Arg float32\n%s\na = Const float32[2]{0.3,-7}\nb = Const float32[2]{5,2}\n"
          "q = BiasAdd(p, a)\nr = Sub(q, b)\ns = %s(r, a)\nt = AddV2(s, b)\ny = AddV2(t, "
          "x)\nreturn y",
          matmul, scaling);
      EXPECT_EQ(Difference(TestModel(text, {.compiler = compiler}).Run({x}),
                           TestModel(text, {.optimize = false}).Run({x})),
                "")
          << text;
    }
  }
}

// Here code is reused for other sizes, and what is declined is split.
TEST(JitPathTest, AgreesOverManyCalls) {
  for (int i = 0; i < 40; ++i) {
    std::mt19937 random(Seed(i));
    const RandomArrayGraph arrays(random);
    const std::string text = i % 2 == 0 ? arrays.text() : RandomGraph(random);
    TestModel executor(text, {.optimize = i % 4 < 2});
    TestModel compiled(
        text, {.optimize = i % 4 < 2, .compiler = MakeJit({.mode = Options::Mode::kAlways})});
    for (int call = 0; call < 8; ++call) {
      const std::vector<Tensor> inputs =
          i % 2 == 0 ? arrays.Inputs(1 + random() % 40, random) : RandomGraphInputs(random);
      ASSERT_EQ(Difference(compiled.Run(inputs), executor.Run(inputs), 1e-3), "")
          << "seed " << Seed(i) << ", call " << call << "\n"
          << text;
    }
  }
}

TEST(JitPathTest, AgreesWhileSizesVary) {
  for (int i = 0; i < 20; ++i) {
    std::mt19937 random(Seed(100 + i));
    RandomSizeGraph graph(random);
    TestModel executor(graph.text(), {.optimize = i % 2 == 0});
    TestModel compiled(graph.text(), {.threads = 1 + i % 3,
                                      .optimize = i % 2 == 0,
                                      .compiler = MakeJit({.mode = Options::Mode::kAlways})});
    for (int call = 0; call < 20; ++call) {
      const std::vector<Tensor> inputs = graph.NextInputs(random);
      ASSERT_EQ(Difference(compiled.Run(inputs), executor.Run(inputs), 1e-3), "")
          << "seed " << Seed(100 + i) << ", call " << call << ":" << Describe(inputs) << "\n"
          << graph.text();
    }
  }
}

}  // namespace
}  // namespace runnel::jit

// Times oneDNN's activations beside Runnel's own, for each dtype and size. The choices in
// onednn_device.cc rest on it. ONEDNN_MAX_CPU_ISA=AVX2, AVX or SSE41 holds the kernels of both to
// the instructions of an older processor, but not the compiled code.

#include <random>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "benchmark/benchmark.h"
#include "common_runtime/threads/thread_pool.h"
#include "compiler/jit/jit.h"
#include "framework/platform/dispatch.h"
#include "kernels/onednn/layer_kernels.h"
#include "kernels/onednn/onednn_device.h"
#include "kernels/onednn/runtime.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

constexpr float kAlpha = 0.25;

Tensor RandomInput(DataType dtype, int64_t size) {
  std::mt19937 random(1);
  return TestModel(absl::StrCat("x = Arg float32\ny = Cast(x) DstT=", dtype, "\nreturn y"))
      .Run({RandomTensor(DataType::kFloat32, {size}, random)})
      .value()[0];
}

// A 16-bit activation lies between two casts, as the legalizer leaves it.
void TimeGraph(benchmark::State& state, const std::string& name, DataType dtype,
               const SessionOptions& options) {
  const std::string activation = absl::StrFormat("activation=%s alpha=%f", name, kAlpha);
  TestModel model(
      dtype == DataType::kFloat32
          ? absl::StrFormat("x = Arg float32\ny = _Activation(x) %s\nreturn y", activation)
          : absl::StrFormat("x = Arg %1$v\nwide = Cast(x) DstT=float32\n"
                            "y = _Activation(wide) %2$s\nz = Cast(y) DstT=%1$v\nreturn z",
                            dtype, activation),
      options);
  const std::vector<Tensor> inputs = {RandomInput(dtype, state.range(0))};
  // The first calls compile, and touch the memory that later ones reuse.
  for (int i = 0; i < 16; ++i) {
    if (const auto result = model.Run(inputs); !result.ok())
      return state.SkipWithError(result.status().ToString());
  }
  while (state.KeepRunning()) benchmark::DoNotOptimize(model.Run(inputs));
}

// oneDNN's best case: no session, and no search of the input for the NaNs that it would lose.
void TimePrimitive(benchmark::State& state, const std::string& name, DataType dtype) {
  using enum dnnl::memory::data_type;
  const std::shared_ptr<ThreadPool> pool = ThreadPool::Shared(0);
  const Tensor input = RandomInput(dtype, state.range(0)), output = input.Copy().value();
  const dnnl::memory::desc flat({input.size()},
                                dtype == DataType::kFloat32   ? f32
                                : dtype == DataType::kFloat16 ? f16
                                                              : bf16,
                                dnnl::memory::format_tag::a);
  dnnl::primitive primitive;
  const auto create = [&] {
    primitive = dnnl::primitive(DescribeOneDnnActivation(name, kAlpha, flat));
  };
  if (!CreatePrimitives(pool->size(), create))
    return state.SkipWithMessage("oneDNN has no such kernel for this processor");
  const PrimitiveArguments arguments = {{DNNL_ARG_SRC, Wrap(flat, input)},
                                        {DNNL_ARG_DST, Wrap(flat, output)}};
  while (state.KeepRunning()) benchmark::DoNotOptimize(Execute(primitive, arguments, *pool));
}

void AddBenchmarks(const std::string& name, DataType dtype, const Device& onednn) {
  const auto add = [&](std::string_view side, const auto& time, const auto&... options) {
    benchmark::RegisterBenchmark(absl::StrCat(name, "/", dtype, "/", side), time, name, dtype,
                                 options...)
        ->RangeMultiplier(16)
        ->Range(1 << 12, 1 << 20)
        ->UseRealTime()
        ->Unit(benchmark::kMicrosecond);
  };
  add("own", TimeGraph, SessionOptions());
  add("own_compiled", TimeGraph,
      SessionOptions{.compiler = jit::MakeJit({.mode = jit::Options::Mode::kRequire})});
  add("onednn", TimeGraph, SessionOptions{.device = &onednn});
  add("onednn_bare", TimePrimitive);
}

void Main(int argc, char** argv) {
  SetActiveIsa(OneDnnUses(dnnl::cpu_isa::avx512_core) ? Isa::kAvx512
               : OneDnnUses(dnnl::cpu_isa::avx2)      ? Isa::kAvx2
                                                      : Isa::kBaseline);
  const Device onednn = MakeAllOneDnnDevice(TestDevice());
  for (const std::string_view name : OneDnnActivations()) {
    for (const DataType dtype : {DataType::kFloat32, DataType::kBfloat16, DataType::kFloat16})
      AddBenchmarks(std::string(name), dtype, onednn);
  }
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}

}  // namespace
}  // namespace runnel

int main(int argc, char** argv) { runnel::Main(argc, argv); }

// Matmuls by constant weights at each precision, on all threads, and the bound on those of one row:
// the rate at which the same threads can read memory.

#include <thread>
#include <vector>

#include "benchmark/benchmark.h"
#include "common_runtime/threads/thread_pool.h"
#include "framework/platform/dispatch.h"
#include "framework/weights/weight.h"
#include "kernels/cpu/contraction/native_engine.h"

namespace runnel {
namespace {

ThreadPool& Pool() {
  static auto* const pool = new ThreadPool(static_cast<int>(std::thread::hardware_concurrency()));
  return *pool;
}

Tensor Filled(const Shape& shape) {
  Tensor tensor = Tensor::Allocate(DataType::kFloat32, shape).value();
  for (int64_t i = 0; i < tensor.size(); ++i)
    tensor.data<float>()[i] = static_cast<float>(i * 37 % 101) / 101 - 0.5F;
  return tensor;
}

// Several streams at once keep more reads in flight than one does.
struct AddUp {
  template <int kBytes>
  RUNNEL_LOOP static void Run(const float* from, int64_t count, float* total) {
    constexpr int kStreams = 4;
    Vector<float, kBytes> sums[kStreams] = {};
    for (int64_t i = 0; i < count / kStreams; i += kBytes / sizeof(float)) {
      for (int s = 0; s < kStreams; ++s)
        sums[s] += LoadVector<kBytes>(from + s * (count / kStreams) + i);
    }
    *total = (sums[0] + sums[1] + sums[2] + sums[3])[0];
  }
};

void ReadMemory(benchmark::State& state) {
  constexpr int64_t kPiece = 1 << 18;
  const Tensor memory = Filled({state.range(0) << 18});
  std::vector<float> totals(memory.size() / kPiece);
  for (auto _ : state) {
    Pool().Run(std::ssize(totals), [&](int64_t piece, int /*worker*/) {
      Vectorized<AddUp>()(memory.data<float>() + piece * kPiece, kPiece, &totals[piece]);
    });
  }
  state.SetBytesProcessed(state.iterations() * static_cast<int64_t>(memory.byte_size()));
}
BENCHMARK(ReadMemory)->ArgName("MiB")->Arg(288)->UseRealTime();

// Each iteration goes through `layers` weights, as a model does.
void MatMul(benchmark::State& state) {
  const int64_t m = state.range(1), k = state.range(2), n = state.range(3), layers = state.range(4);
  const auto precision = static_cast<Precision>(state.range(0));
  MatMulPlan plan = {.m = m, .n = n, .k = k, .output = {m, n}};
  plan.SetBatch({}, {}, {});
  const Tensor a = Filled({m, k}), b = Tensor::Borrow(DataType::kFloat32, {k, n}, nullptr);
  Tensor c = Filled(plan.output);
  BufferPool buffers;
  std::vector<std::unique_ptr<Contraction>> matmuls;
  for (int64_t i = 0; i < layers; ++i) {
    matmuls.push_back(
        NativeEngine().MatMul(plan, {.constant_weights = std::make_shared<Weight>(Filled({k, n})),
                                     .threads = Pool().size(),
                                     .precision = precision}));
  }
  const auto run = [&] {
    for (const auto& matmul : matmuls)
      matmul->Run({&a, &b, nullptr, nullptr, &c}, Pool(), buffers).IgnoreError();
  };
  run();
  for (auto _ : state) run();
  const int64_t weights = state.iterations() * layers * k * n;
  state.SetLabel(std::string(PrecisionName(precision)));
  state.SetBytesProcessed(weights * (4 >> state.range(0)));
  state.counters["FLOP"] = {2.0 * static_cast<double>(weights * m), benchmark::Counter::kIsRate};
}
BENCHMARK(MatMul)->UseRealTime()->Apply([](benchmark::Benchmark* cases) {
  cases->ArgNames({"precision", "m", "k", "n", "layers"});
  for (const int64_t precision : {0, 1, 2}) {
    cases->Args({precision, 1, 768, 3072, 32 << precision});
    cases->Args({precision, 16, 768, 3072, 16});
    cases->Args({precision, 32, 384, 384, 64});
    cases->Args({precision, 512, 768, 3072, 4});
    cases->Args({precision, 512, 3072, 768, 4});
    cases->Args({precision, 2048, 384, 384, 4});
    cases->Args({precision, 2048, 1536, 384, 4});
  }
});

}  // namespace
}  // namespace runnel

#include "kernels/cpu/contraction/native_engine.h"

#include "common_runtime/threads/thread_pool.h"
#include "kernels/cpu/contraction/depthwise_convolution.h"
#include "kernels/cpu/contraction/direct_convolution.h"
#include "kernels/cpu/contraction/winograd_convolution.h"
#include "testing/contraction_problem.h"
#include "testing/each_isa.h"
#include "testing/expect.h"

namespace runnel {
namespace {

using Kind = ContractionProblem::Kind;
using Problem = ContractionProblem;

// On each instruction set, with one thread and three, with constant weights and changing ones.
// Returns how many problems `make` took on.
template <typename Generate, typename Make>
int CheckProblems(int count, Generate generate, Make make) {
  ThreadPool one(1), three(3);
  int taken = 0;
  for (int seed = 0; seed < count; ++seed) {
    std::mt19937 random(seed);
    Problem problem = generate(random);
    if (seed % 3 == 0) problem.Poison(random);
    ThreadPool& pool = random() % 2 == 0 ? one : three;
    const bool is_constant = random() % 3 != 0;
    ForEachIsa([&] {
      const std::unique_ptr<Contraction> contraction =
          make(problem, {DataType::kFloat32, problem.epilogue,
                         is_constant ? problem.ConstantWeights() : nullptr, pool.size()});
      if (contraction == nullptr) return;
      taken += ActiveIsa() == BestIsa() ? 1 : 0;
      EXPECT_EQ(problem.Check(*contraction, pool), "") << "seed " << seed;
    });
  }
  return taken;
}

template <typename Make>
int CheckConvolutions(int count, Kind kind, Make make) {
  return CheckProblems(
      count, [&](std::mt19937& random) { return Problem::RandomConvolution(kind, random); },
      [&](const Problem& problem, const ContractionOptions& options) {
        return make(problem.convolution, options);
      });
}

TEST(NativeEngineTest, MatMul) {
  const auto make = [](const Problem& problem, const ContractionOptions& options) {
    return NativeEngine().MatMul(problem.matmul, options);
  };
  EXPECT_EQ(CheckProblems(200, Problem::RandomMatMul, make), 200);
}

TEST(NativeEngineTest, DirectConvolution) {
  EXPECT_EQ(CheckConvolutions(100, Kind::kDense, MakeDirectConvolution), 100);
  EXPECT_EQ(CheckConvolutions(50, Kind::kGrouped, MakeDirectConvolution), 50);
}

TEST(NativeEngineTest, DepthwiseConvolution) {
  EXPECT_EQ(CheckConvolutions(100, Kind::kDepthwise, MakeDepthwiseConvolution), 100);
}

TEST(NativeEngineTest, WinogradConvolution) {
  EXPECT_GE(CheckConvolutions(40, Kind::kWinograd, MakeWinogradConvolution), 10);
}

// A fill value leaves some outputs to direct sums, which must apply the epilogue too.
TEST(NativeEngineTest, WinogradConvolutionWithSomeDirectSums) {
  const auto generate = [](std::mt19937& random) {
    Problem problem = Problem::RandomConvolution(Kind::kWinograd, random);
    problem.PutInInput(-9999, random);
    return problem;
  };
  const auto make = [](const Problem& problem, const ContractionOptions& options) {
    return MakeWinogradConvolution(problem.convolution, options);
  };
  EXPECT_GE(CheckProblems(30, generate, make), 8);
}

TEST(NativeEngineTest, TransposedConvolution) {
  const auto make = [](const ConvolutionPlan& plan, const ContractionOptions& options) {
    return NativeEngine().TransposedConvolution(plan, options);
  };
  EXPECT_EQ(CheckConvolutions(100, Kind::kTransposed, make), 100);
}

}  // namespace

}  // namespace runnel

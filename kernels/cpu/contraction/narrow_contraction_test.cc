#include "kernels/cpu/contraction/narrow_contraction.h"

#include <cmath>

#include "common_runtime/threads/thread_pool.h"
#include "framework/tensor/narrow_float.h"
#include "framework/weights/weight.h"
#include "kernels/cpu/contraction/dot_kernel.h"
#include "testing/contraction_problem.h"
#include "testing/expect.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

using Problem = ContractionProblem;

std::vector<DotKernel> AllKernels() {
  std::vector<DotKernel> kernels = Int8Kernels();
  if (const std::optional<DotKernel> bfloat16 = Bfloat16Kernel()) kernels.push_back(*bfloat16);
  return kernels;
}

ConvolutionPlan Pointwise(int64_t m, int64_t k, int64_t n) {
  return {.window = {.batch = m}, .in_channels = k, .out_channels = n};
}

Tensor Multiply(const DotKernel& kernel, const Tensor& a, const std::shared_ptr<Weight>& b,
                int threads = 1) {
  const int64_t n = b->size() / a.dim(1);
  ThreadPool pool(threads);
  BufferPool buffers;
  Tensor c = Tensor::Allocate(DataType::kFloat32, {a.dim(0), n}).value();
  EXPECT_OK(MakeNarrowContraction(kernel, Pointwise(a.dim(0), a.dim(1), n), false,
                                  {.constant_weights = b, .threads = threads})
                ->Run({&a, nullptr, nullptr, nullptr, &c}, pool, buffers));
  return c;
}

// The norm of one row's error over that of the row.
double ErrorOfRow(const Tensor& c, const Tensor& a, const Tensor& b, int64_t row) {
  double error = 0, norm = 0;
  for (int64_t j = 0; j < c.dim(1); ++j) {
    double exact = 0;
    for (int64_t p = 0; p < a.dim(1); ++p)
      exact += double{a.data<float>()[row * a.dim(1) + p]} * b.data<float>()[p * c.dim(1) + j];
    error += std::pow(c.data<float>()[row * c.dim(1) + j] - exact, 2);
    norm += exact * exact;
  }
  return std::sqrt(error / norm);
}

TEST(NarrowContractionTest, IsExactOnFactorsThatLoseNothing) {
  ThreadPool one(1), three(3);
  int checked = 0;
  for (int seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    const bool is_matmul = seed % 2 == 0;
    Problem problem = is_matmul ? Problem::RandomMatMul(random)
                                : Problem::RandomConvolution(Problem::Kind::kDense, random);
    const MatMulPlan& matmul = problem.matmul;
    if (is_matmul && (matmul.output.rank() > 2 || matmul.transpose_a)) continue;
    const ConvolutionPlan plan =
        is_matmul ? Pointwise(matmul.m, matmul.k, matmul.n) : problem.convolution;
    problem.RoundToLevels();
    ThreadPool& pool = random() % 2 == 0 ? one : three;
    for (const DotKernel& kernel : AllKernels()) {
      if (plan.window.taps() > 1 && plan.in_channels % kernel.channels_per_word != 0) continue;
      const auto contraction = MakeNarrowContraction(
          kernel, plan, matmul.transpose_b,
          {DataType::kFloat32, problem.epilogue, problem.ConstantWeights(), pool.size()});
      EXPECT_EQ(problem.Check(*contraction, pool), "") << "seed " << seed;
      ++checked;
    }
  }
  EXPECT_GE(checked, 40);
}

TEST(NarrowContractionTest, ErrorIsThatOfRoundingTheFactors) {
  std::mt19937 random(0);
  // So many rows go to the threads in blocks, each of which is encoded by its own task.
  const Tensor a = RandomTensor(DataType::kFloat32, {403, 201}, random),
               b = RandomTensor(DataType::kFloat32, {201, 70}, random);
  for (const DotKernel& kernel : AllKernels()) {
    const Tensor c = Multiply(kernel, a, std::make_shared<Weight>(b), 2);
    for (int64_t row = 0; row < a.dim(0); ++row)
      ASSERT_LT(ErrorOfRow(c, a, b, row), kernel.channels_per_word == 2 ? 0.004 : 0.015) << row;
  }
}

TEST(NarrowContractionTest, AnOutlierCoarsensOnlyItsOwnBlock) {
  std::mt19937 random(0);
  Tensor a = RandomTensor(DataType::kFloat32, {1, 256}, random),
         b = RandomTensor(DataType::kFloat32, {256, 32}, random);
  a.data<float>()[0] = 1e9;
  std::fill_n(b.data<float>(), 64 * 32, 0.0F);
  for (const DotKernel& kernel : Int8Kernels())
    EXPECT_LT(ErrorOfRow(Multiply(kernel, a, std::make_shared<Weight>(b)), a, b, 0), 0.015);
}

TEST(NarrowContractionTest, AChannelOfLargeInputsAndSmallWeightsLosesNoMore) {
  std::mt19937 random(0);
  Tensor a = RandomTensor(DataType::kFloat32, {1, 64}, random),
         b = RandomTensor(DataType::kFloat32, {64, 200}, random);
  a.data<float>()[0] = 1000;
  for (float& weight : b.flat<float>().first(200)) weight /= 1000;
  for (const DotKernel& kernel : Int8Kernels())
    EXPECT_LT(ErrorOfRow(Multiply(kernel, a, std::make_shared<Weight>(b)), a, b, 0), 0.015);
}

TEST(NarrowContractionTest, WhatIsNotFiniteStaysSoAndInItsOwnRowOrColumn) {
  std::mt19937 random(0);
  constexpr int64_t kDepth = 100, kColumns = 20;
  Tensor a = RandomTensor(DataType::kFloat32, {4, kDepth}, random),
         b = RandomTensor(DataType::kFloat32, {kDepth, kColumns}, random);
  a.data<float>()[70] = NAN;
  a.data<float>()[kDepth + 3] = -INFINITY;
  std::fill_n(a.data<float>() + 2 * kDepth, kDepth, 0.0F);
  b.data<float>()[5 * kColumns + 7] = INFINITY;
  for (const DotKernel& kernel : AllKernels()) {
    const Tensor c = Multiply(kernel, a, std::make_shared<Weight>(b));
    for (int64_t i = 0; i < c.size(); ++i)
      EXPECT_EQ(std::isfinite(c.data<float>()[i]), i / kColumns >= 2 && i % kColumns != 7) << i;
    EXPECT_EQ(c.data<float>()[2 * kColumns], 0);
  }
}

TEST(NarrowContractionTest, WeightsStoredInBfloat16AreHeldOnce) {
  if (!Bfloat16Kernel().has_value()) GTEST_SKIP() << "This processor has no bfloat16.";
  std::mt19937 random(0);
  Tensor bits = Tensor::Allocate(DataType::kBfloat16, {131, 96}).value();
  NarrowFromFloat(bits.dtype(),
                  RandomTensor(DataType::kFloat32, bits.shape(), random).data<float>(),
                  bits.data<uint16_t>(), bits.size());
  const auto narrow = std::make_shared<Weight>(std::exchange(bits, {}));
  const auto wide = std::make_shared<Weight>(narrow, Dequantization());
  const Tensor a = RandomTensor(DataType::kFloat32, {3, 131}, random), b = wide->Unpack().value();
  EXPECT_LT(ErrorOfRow(Multiply(*Bfloat16Kernel(), a, wide), a, b, 2), 0.004);
  WeightBytes bytes;
  narrow->AddBytesTo(bytes);
  EXPECT_EQ(bytes.plain + bytes.other_forms, 0);
  EXPECT_TRUE(wide->Unpack().value().bytes() == b.bytes());
}

}  // namespace
}  // namespace runnel

// Sets the attention kernel against the ops that it stands for.

#include <limits>
#include <random>

#include "gtest/gtest.h"
#include "kernels/cpu/contraction/narrow_contraction.h"
#include "kernels/cpu/precision_device.h"
#include "testing/attention_graphs.h"
#include "testing/each_isa.h"
#include "testing/step_counter.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

AttentionSizes RandomSizes(std::mt19937& random) {
  const auto one_of = [&](const std::vector<int64_t>& options) {
    return options[random() % options.size()];
  };
  return {one_of({1, 2}), one_of({1, 2, 3}), one_of({1, 1, 2, 5, 8, 13, 53}),
          one_of({1, 3, 16, 17, 40, 64, 67, 150}), one_of({1, 5, 16, 16, 24, 32, 80})};
}

using AttentionTest = ::testing::TestWithParam<AttentionGraph>;

TEST_P(AttentionTest, GivesTheResultOfItsDefinitionWithoutRunningThat) {
  ForEachIsa([&] {
    std::mt19937 random(1);
    TestModel plain(GetParam().text, {.optimize = false}), fused(GetParam().text, {.threads = 3});
    for (int trial = 0; trial < 40; ++trial) {
      const std::vector<Tensor> inputs = RandomAttentionInputs(RandomSizes(random), random);
      SCOPED_TRACE(inputs[0].Describe() + inputs[1].Describe());
      StepCounter steps;
      const auto want = plain.Run(inputs);
      ASSERT_TRUE(want.ok()) << want.status();
      ASSERT_EQ(Difference(fused.Run(inputs, {.tracer = &steps}), want), "");
      ASSERT_EQ(steps["_Attention"], 1);
      ASSERT_EQ(steps["Einsum"] + steps["BatchMatMulV2"] + steps["Fill"] + steps["Tile"], 0);
    }
  });
}

TEST_P(AttentionTest, KeepsFullyMaskedRowsAndValuesThatAreNotFinite) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  constexpr float kOdd[] = {kInfinity, -kInfinity, std::numeric_limits<float>::quiet_NaN()};
  std::mt19937 random(2);
  TestModel plain(GetParam().text, {.optimize = false}), fused(GetParam().text);
  for (int trial = 0; trial < 80; ++trial) {
    std::vector<Tensor> inputs = RandomAttentionInputs(RandomSizes(random), random);
    const std::span<float> spoiled = inputs[trial % 4].flat<float>();
    if (trial % 4 == 3) {
      std::fill_n(spoiled.begin(), inputs[3].dim(1), 0.0F);
    } else {
      spoiled[random() % spoiled.size()] = kOdd[random() % 3];
    }
    ASSERT_EQ(Difference(fused.Run(inputs), plain.Run(inputs)), "") << "trial " << trial;
  }
}

TEST_P(AttentionTest, GivesTheOutcomeOfItsDefinitionForShapesThatAreEmptyOrDoNotFit) {
  std::mt19937 random(3);
  TestModel plain(GetParam().text, {.optimize = false}), fused(GetParam().text);
  for (int trial = 0; trial < 150; ++trial) {
    std::vector<Tensor> inputs = RandomAttentionInputs({2, 2, 3, 3, 2}, random);
    Tensor& odd = inputs[random() % 3];
    const Shape shape =
        odd.shape().WithDim(static_cast<int>(random() % 4), static_cast<int64_t>(random() % 5));
    odd = RandomTensor(DataType::kFloat32, shape, random);
    ASSERT_EQ(Difference(fused.Run(inputs), plain.Run(inputs)), "") << "trial " << trial;
  }
}

TEST_P(AttentionTest, MultipliesInBfloat16IfThatIsAllowed) {
  if (!HasNarrowKernels(Precision::kBfloat16)) GTEST_SKIP() << "This processor has no bfloat16.";
  const Device device = WithPrecision(TestDevice(), Precision::kBfloat16);
  std::mt19937 random(6);
  TestModel exact(GetParam().text), narrow(GetParam().text, {.device = &device, .threads = 3});
  for (int trial = 0; trial < 12; ++trial) {
    const auto from = [&](int64_t least, int64_t range) {
      return least + static_cast<int64_t>(random() % range);
    };
    const std::vector<Tensor> inputs =
        RandomAttentionInputs({from(1, 2), 2, from(32, 30), from(32, 120), from(1, 20)}, random);
    const auto got = narrow.Run(inputs), want = exact.Run(inputs);
    ASSERT_EQ(Difference(got, want, 0.1), "") << "trial " << trial;
    ASSERT_NE(Difference(got, want, 1e-5), "") << "trial " << trial;
  }
}

INSTANTIATE_TEST_SUITE_P(, AttentionTest, ::testing::ValuesIn(AttentionGraphs()),
                         [](const auto& info) { return info.param.name; });

TEST(AttentionMemoryTest, IsLinearInTheSequenceEvenWithACausalMask) {
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
  constexpr int64_t kTokens = 2048;
#else
  constexpr int64_t kTokens = 16'384;
#endif
  std::mt19937 random(4);
  std::vector<Tensor> inputs = RandomAttentionInputs({1, 1, kTokens, kTokens, 16}, random);
  std::ranges::fill(inputs[3].flat<float>(), 1.0F);
  // The scores alone would take 64 KiB for each token.
  const std::string graph = AttentionGraphs()[2].text;
  TestModel fused(graph, {.threads = 2, .max_memory_bytes = kTokens << 10});
  const auto got = fused.Run(inputs);
  ASSERT_TRUE(got.ok()) << got.status();
  // Under a causal mask, the first tokens do not depend on the rest.
  constexpr int64_t kFew = 100;
  for (Tensor& input : inputs) input = input.View(input.shape().WithDim(1, kFew));
  const Tensor want = TestModel(graph, {.optimize = false}).Run(inputs).value()[0];
  EXPECT_EQ(Difference(got->front().View(want.shape()), want), "");
}

TEST(NarrowAttentionTest, RoundsAfterEachOpAsTheGraphDoes) {
  const std::string graph = R"(
    x = Arg float32[?,?,?]
    narrow = Cast(x) DstT=bfloat16
    scores = BatchMatMulV2(narrow, narrow) adj_y=true
    weights = Softmax(scores)
    sums = BatchMatMulV2(weights, narrow)
    y = Cast(sums) DstT=float32
    return y)";
  std::mt19937 random(5);
  const std::vector<Tensor> inputs = {RandomTensor(DataType::kFloat32, {2, 20, 2}, random)};
  StepCounter steps;
  EXPECT_EQ(Difference(TestModel(graph).Run(inputs, {.tracer = &steps}),
                       TestModel(graph, {.optimize = false}).Run(inputs)),
            "");
  EXPECT_EQ(steps["Softmax"], 0);
}

}  // namespace
}  // namespace runnel

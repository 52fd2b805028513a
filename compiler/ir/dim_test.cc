#include "compiler/ir/dim.h"

#include <random>

#include "gtest/gtest.h"

namespace runnel::ir {
namespace {

const Dim kS0 = Dim::Symbol(0), kS1 = Dim::Symbol(1);

Dim RandomDim(std::mt19937& random) {
  const auto small = [&] { return static_cast<int64_t>(random() % 9) - 3; };
  return small() * kS0 * kS1 + small() * kS0 + small() * kS1 + small();
}

TEST(DimTest, HasOneFormForEachPolynomial) {
  EXPECT_EQ(((kS0 + 1) * (kS1 * 2 - 3) - 2 * kS1).ToString(), "2*s0*s1-3*s0-3");
  EXPECT_EQ(kS0 * kS1 - kS1 * kS0, 0);
}

TEST(DimTest, DividesOnlyWithoutRemainder) {
  EXPECT_EQ(ExactQuotient(6 * kS0 * kS1 + 3 * kS1, 3 * kS1), 2 * kS0 + 1);
  EXPECT_EQ(ExactQuotient(kS0, 2), std::nullopt);
  EXPECT_EQ(ExactQuotient(kS0, 0), std::nullopt);
}

TEST(DimTest, DividesByASizeThatShrinksAsASymbolGrows) {
  EXPECT_EQ(ExactQuotient(100 - kS0, 100 - kS0), 1);
  std::mt19937 random(2);
  for (int i = 0; i < 2000; ++i) {
    const Dim a = RandomDim(random), b = RandomDim(random);
    if (!b.is_constant()) ASSERT_EQ(ExactQuotient(a * b, b), a) << b.ToString();
  }
}

TEST(DimTest, ReportsOverflow) {
  EXPECT_EQ((kS0 * kS0).TryEvaluate({{int64_t{1} << 32}}), std::nullopt);
}

TEST(DimTest, ArithmeticAndProofsHoldAtEveryPoint) {
  std::mt19937 random(1);
  for (int i = 0; i < 2000; ++i) {
    const Dim a = RandomDim(random), b = RandomDim(random);
    const int64_t at[] = {1 + static_cast<int64_t>(random() % 4),
                          1 + static_cast<int64_t>(random() % 40)};
    ASSERT_EQ((a * b - a).Evaluate(at), a.Evaluate(at) * (b.Evaluate(at) - 1));
    if (IsAtMost(a, b))
      ASSERT_LE(a.Evaluate(at), b.Evaluate(at)) << a.ToString() << ", " << b.ToString();
  }
}

}  // namespace
}  // namespace runnel::ir

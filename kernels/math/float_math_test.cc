#include "kernels/math/float_math.h"

#include <bit>
#include <cmath>
#include <limits>

#include "gtest/gtest.h"

namespace runnel {
namespace {

struct Function {
  const char* name;
  float (*fast)(float);
  double (*exact)(double);
  double tolerance;
};

class FloatMathTest : public ::testing::TestWithParam<Function> {
 protected:
  // Denormal results may flush to zero.
  static bool Agrees(float x) {
    const float got = GetParam().fast(x);
    const double want = GetParam().exact(x);
    if (std::isnan(want)) return std::isnan(got);
    if (std::isinf(static_cast<float>(want))) return got == static_cast<float>(want);
    return std::abs(got - want) <=
           GetParam().tolerance * std::abs(want) + std::numeric_limits<float>::min();
  }
};

TEST_P(FloatMathTest, IsAccurateOverAllNormalFloats) {
  constexpr uint64_t kStep = 9973;
  for (uint64_t bits = 0; bits < uint64_t{1} << 32; bits += kStep) {
    const auto x = std::bit_cast<float>(static_cast<uint32_t>(bits));
    if (std::fpclassify(x) != FP_SUBNORMAL && !Agrees(x))
      FAIL() << "at " << x << " got " << GetParam().fast(x) << ", want " << GetParam().exact(x);
  }
}

TEST_P(FloatMathTest, KeepsNanAndInfinityAndOverflowsWhereItShould) {
  for (const float x : {NAN, -NAN, INFINITY, -INFINITY, 0.0F, -0.0F, 1.0F, -1.0F, 88.72F, 88.73F,
                        std::numeric_limits<float>::max(), std::numeric_limits<float>::min()})
    EXPECT_TRUE(Agrees(x)) << "at " << x << " got " << GetParam().fast(x);
}

INSTANTIATE_TEST_SUITE_P(All, FloatMathTest,
                         ::testing::Values(Function{"Exp", math::Exp, std::exp, 1e-6},
                                           Function{"Expm1", math::Expm1, std::expm1, 1e-6},
                                           Function{"Log", math::Log, std::log, 1e-6},
                                           Function{"Log1p", math::Log1p, std::log1p, 1e-6},
                                           Function{"Tanh", math::Tanh, std::tanh, 1e-6},
                                           Function{"Erf", math::Erf, std::erf, 1e-6},
                                           Function{"Erfc", math::Erfc, std::erfc, 1e-5},
                                           Function{"Sigmoid", math::Sigmoid<float>,
                                                    math::Sigmoid<double>, 1e-6}),
                         [](const auto& instance) { return instance.param.name; });

}  // namespace

}  // namespace runnel

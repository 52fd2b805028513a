#include "kernels/cpu/random/family.h"

#include <cmath>

#include "testing/call_op.h"
#include "testing/expect.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

void ExpectMoments(const std::string& node, double mean, double variance) {
  const auto results = TestModel(
                           "n = Const int32[1]{40000}\nseed = Const int64[2]{1,2}\n"
                           "three = Const float32[]{3}\ny = " +
                           node + "\nreturn y")
                           .Run();
  ASSERT_OK(results);
  double sum = 0, squares = 0;
  for (const float y : results->at(0).flat<float>()) sum += y, squares += (y - mean) * (y - mean);
  EXPECT_NEAR(sum / 40000, mean, 0.02 * std::sqrt(variance)) << node;
  EXPECT_NEAR(squares / 40000, variance, 0.05 * variance) << node;
}

TEST(RandomTest, EachDistributionHasItsMoments) {
  ExpectMoments("StatelessRandomUniform(n, seed)", 0.5, 1.0 / 12);
  ExpectMoments("StatelessRandomNormal(n, seed)", 0, 1);
  ExpectMoments("StatelessTruncatedNormal(n, seed)", 0, 0.774);
  ExpectMoments("StatelessRandomGammaV2(n, seed, three)", 3, 3);
  ExpectMoments("StatelessRandomPoisson(n, seed, three) dtype=float32", 3, 3);
}

TEST(RandomTest, ASeededOpGoesOnFromCallToCallAndStartsAnewInEachSession) {
  constexpr std::string_view kGraph =
      "n = Const int32[1]{3}\ny = RandomUniform(n) dtype=float32 seed=1 seed2=2\nreturn y";
  TestModel model(kGraph), plain(kGraph, {.optimize = false});
  const std::string first = model.Call(), second = model.Call();
  EXPECT_NE(first, second);
  EXPECT_EQ(plain.Call(), first);
  EXPECT_EQ(plain.Call(), second);
}

TEST(RandomTest, ThreadsDoNotChangeTheStream) {
  constexpr std::string_view kGraph =
      "n = Const int32[1]{100001}\nseed = Const int64[2]{3,4}\ny = StatelessTruncatedNormal(n, "
      "seed)\nreturn y";
  EXPECT_EQ(Difference(TestModel(kGraph, {.threads = 1}).Run(),
                       TestModel(kGraph, {.threads = 3}).Run(), 0),
            "");
}

}  // namespace

}  // namespace runnel

#include "compiler/jit/pool_choice.h"

#include <random>

#include "gtest/gtest.h"

namespace runnel::jit {
namespace {

constexpr int kCalls = 20000;

// The share of calls that run alone, where each has some forks that take these microseconds.
double ShareAlone(PoolChoice& choice, int pooled, int alone, int most_forks = 1) {
  std::mt19937 random(1);
  int count = 0;
  for (int i = 0; i < kCalls; ++i) {
    const PoolChoice::Turn turn = choice.Next();
    const auto forks = static_cast<int64_t>(1 + random() % most_forks);
    if (turn.is_timed)
      choice.Record(std::chrono::microseconds(turn.uses_pool ? pooled : alone) * forks, forks);
    count += turn.uses_pool ? 0 : 1;
  }
  return static_cast<double>(count) / kCalls;
}

TEST(PoolChoiceTest, FollowsTheFasterWayAsThatChanges) {
  PoolChoice choice(2);
  EXPECT_LT(ShareAlone(choice, 25, 40), 0.005);
  EXPECT_GT(ShareAlone(choice, 50, 40), 0.9);
  EXPECT_LT(ShareAlone(choice, 25, 40), 0.06);
}

TEST(PoolChoiceTest, IsNotMisledByLoopsOfDifferentLengths) {
  PoolChoice choice(2);
  EXPECT_LT(ShareAlone(choice, 2, 3, 200), 0.005);
}

TEST(PoolChoiceTest, NeverTriesALongCallAlone) {
  PoolChoice two(2), many(64);
  EXPECT_EQ(ShareAlone(two, 1500, 3000), 0);
  EXPECT_EQ(ShareAlone(many, 100, 5000), 0);
}

TEST(PoolChoiceTest, TimesNothingWithOneWorker) {
  PoolChoice choice;
  for (int i = 0; i < kCalls; ++i) ASSERT_FALSE(choice.Next().is_timed);
}

}  // namespace
}  // namespace runnel::jit

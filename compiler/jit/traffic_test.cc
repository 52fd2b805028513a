#include "compiler/jit/traffic.h"

#include "gtest/gtest.h"

namespace runnel::jit {
namespace {

using std::chrono::milliseconds;
using Symbols = std::vector<int64_t>;

TEST(TrafficTest, WeighsCallsByTheirTime) {
  Traffic traffic;
  for (int i = 0; i < 10; ++i) traffic.Add(Symbols{1, 0}, milliseconds(1));
  traffic.Add(Symbols{255, 0}, milliseconds(60));
  EXPECT_EQ(traffic.Dominant(), (Symbols{255, 0}));
  EXPECT_EQ(traffic.Mean(), (Symbols{127, 0}));
  EXPECT_FALSE(traffic.Spans(milliseconds(1)));
}

TEST(TrafficTest, EvenlySpreadSizesHaveNoDominantOne) {
  Traffic traffic;
  for (int i = 0; i < 100; ++i) traffic.Add(Symbols{8 + i % 5}, milliseconds(1));
  EXPECT_EQ(traffic.Dominant(), std::nullopt);
  EXPECT_EQ(traffic.Mean(), Symbols{10});
  EXPECT_TRUE(traffic.Spans(milliseconds(100)));
  EXPECT_FALSE(traffic.Spans(milliseconds(101)));
}

}  // namespace
}  // namespace runnel::jit

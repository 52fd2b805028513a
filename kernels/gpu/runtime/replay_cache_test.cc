#include "kernels/gpu/runtime/replay_cache.h"

#include <memory>
#include <vector>

#include "gtest/gtest.h"

namespace runnel::gpu {
namespace {

TEST(ReplayCacheTest, KeepsWhatComesTwiceUntilItGoesUnused) {
  ReplayCache cache;
  EXPECT_EQ(cache.Find({1, 2}), nullptr);
  const auto recording = std::make_shared<int>();
  *cache.Find({1, 2}) = recording;
  EXPECT_EQ(cache.Find({1, 3}), nullptr);
  EXPECT_EQ(*cache.Find({1, 2}), recording);
  for (int run = 0; run < ReplayCache::kMaxIdleRuns; ++run) cache.EndRun();
  EXPECT_EQ(recording.use_count(), 2);
  cache.EndRun();
  EXPECT_EQ(recording.use_count(), 1);
}

TEST(ReplayCacheTest, AdmitsNothingWhenFull) {
  ReplayCache cache;
  const std::vector<int64_t> large(ReplayCache::kMaxWords);
  cache.Find(large);
  EXPECT_NE(cache.Find(large), nullptr);
  cache.Find({1});
  EXPECT_EQ(cache.Find({1}), nullptr);
  EXPECT_NE(cache.Find(large), nullptr);
}

}  // namespace

}  // namespace runnel::gpu

#include "compiler/jit/race.h"

#include <map>

#include "gtest/gtest.h"

namespace runnel::jit {
namespace {

using enum Way;
using std::chrono::microseconds;

// Returns the winner, and counts each way's calls.
Way Finish(Race race, const std::map<Way, int>& times, std::map<Way, int>& calls) {
  for (; !race.is_over(); race.Record(microseconds(times.at(race.next())))) ++calls[race.next()];
  return race.next();
}

TEST(RaceTest, AnEarlierWayWinsWithinItsAllowance) {
  std::map<Way, int> calls;
  const Race race({kDevice, kNative, kExecutor}, 1.25, {});
  EXPECT_EQ(Finish(race, {{kDevice, 120}, {kNative, 100}, {kExecutor, 110}}, calls), kDevice);
  EXPECT_EQ(Finish(race, {{kDevice, 130}, {kNative, 100}, {kExecutor, 90}}, calls), kNative);
  EXPECT_EQ(Finish(race, {{kDevice, 900}, {kNative, 130}, {kExecutor, 100}}, calls), kExecutor);
}

TEST(RaceTest, AHopelessWayCostsFewCalls) {
  std::map<Way, int> calls;
  EXPECT_EQ(Finish({{kDevice, kNative, kExecutor}, 1.03, microseconds(5000)},
                   {{kDevice, 1000}, {kNative, 100}}, calls),
            kNative);
  EXPECT_EQ(calls, (std::map<Way, int>{{kDevice, 4}, {kNative, 4}}));
}

}  // namespace
}  // namespace runnel::jit

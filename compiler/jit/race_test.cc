#include "compiler/jit/race.h"

#include <map>
#include <utility>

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

TEST(RaceTest, CompiledCodeWinsUnlessItIsClearlySlower) {
  std::map<Way, int> calls;
  EXPECT_EQ(Finish(Race({}), {{kCompiled, 102}, {kExecutor, 100}}, calls), kCompiled);
  EXPECT_EQ(Finish(Race({}), {{kCompiled, 110}, {kExecutor, 100}}, calls), kExecutor);
}

TEST(RaceTest, AHopelessWayCostsFewCalls) {
  std::map<Way, int> calls;
  EXPECT_EQ(Finish(Race(microseconds(5000)), {{kCompiled, 100}}, calls), kCompiled);
  EXPECT_EQ(std::exchange(calls, {}), (std::map<Way, int>{{kCompiled, 4}}));
  EXPECT_EQ(Finish(Race({}), {{kCompiled, 900}, {kExecutor, 100}}, calls), kExecutor);
  EXPECT_EQ(calls, (std::map<Way, int>{{kCompiled, 4}, {kExecutor, 4}}));
}

}  // namespace
}  // namespace runnel::jit

#include "tools/fuzz/targets.h"

#include <random>

#include "absl/strings/escaping.h"
#include "gtest/gtest.h"
#include "testing/child_process.h"

namespace runnel {
namespace {

TEST(FuzzTargetsTest, AcceptTheirSeedsAndSurviveDamageToThem) {
  for (const FuzzTarget& target : FuzzTargets()) {
    for (const std::string& seed : target.seeds()) {
      EXPECT_TRUE(target.accepts(seed)) << target.name << ": " << absl::CEscape(seed);
      const auto damage = [&](Announce announce) {
        std::mt19937 random(1);
        for (int round = 0; round < 500; ++round) {
          std::string bytes = round % 8 == 0 ? seed.substr(0, 1 + random() % seed.size()) : seed;
          bytes[random() % bytes.size()] =
              static_cast<char>(random() % 2 == 0 ? random() % 8 : random());
          announce(absl::CEscape(bytes));
          target.accepts(bytes);
        }
      };
      EXPECT_EQ(Survive(/*seconds=*/5, damage), "") << target.name;
    }
  }
}

}  // namespace

}  // namespace runnel

// Runs every op on shapes, values and attributes that no exporter would give it. A trial that gets
// a new kind of answer is mutated further, so the search passes one check after another.
// $RUNNEL_TRIALS sets how many each op gets.

#include <cstdlib>
#include <random>
#include <set>

#include "framework/ops/standard_ops.h"
#include "gtest/gtest.h"
#include "testing/child_process.h"
#include "testing/op_trial.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

constexpr int kTrials = __has_feature(address_sanitizer) ? 100 : 1000;

std::string KindOf(const absl::Status& status) {
  std::string kind = status.ToString();
  std::erase_if(kind, [](char letter) { return letter < 'a' || letter > 'z'; });
  return kind.substr(0, 80);
}

void Search(const OpDef& op, int trials, Announce announce) {
  std::seed_seq seed(op.name.begin(), op.name.end());
  std::mt19937 random(seed);
  std::vector<OpTrial> novel = {OpTrial(op, random)}, accepted;
  std::set<std::string> kinds;
  for (int round = 0; round < trials; ++round) {
    const std::vector<OpTrial>& pool = !accepted.empty() && random() % 4 != 0 ? accepted : novel;
    // The latest have come furthest.
    OpTrial trial = pool[pool.size() - 1 - random() % (random() % 2 == 0 ? pool.size() : 1)];
    do {
      trial.Mutate(random);
    } while (random() % 2 == 0);
    announce(trial.ToString());
    const absl::Status status = trial.Run(TestDevice());
    if (status.ok()) accepted.push_back(trial);
    if (kinds.insert(KindOf(status)).second) novel.push_back(trial);
  }
}

std::vector<std::string> OpsWithoutCallees() {
  std::vector<std::string> names;
  for (const auto& [name, op] : StandardOps().ops()) {
    if (std::ranges::count(op.attrs, AttrKind::kFunction, &AttrDef::kind) == 0)
      names.push_back(name);
  }
  return names;
}

using IllFormedTest = ::testing::TestWithParam<std::string>;

TEST_P(IllFormedTest, GetsAnAnswerOrAStatus) {
  const char* const given = std::getenv("RUNNEL_TRIALS");
  const int trials = given == nullptr ? kTrials : std::atoi(given);
  TestDevice();  // Made once, and not in each child.
  EXPECT_EQ(Survive(/*seconds=*/2,
                    [&](Announce announce) {
                      Search(*StandardOps().Find(GetParam()), trials, announce);
                    }),
            "");
}

INSTANTIATE_TEST_SUITE_P(, IllFormedTest, ::testing::ValuesIn(OpsWithoutCallees()),
                         [](const auto& info) { return info.param; });

}  // namespace

}  // namespace runnel

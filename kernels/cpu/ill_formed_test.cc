// Runs every op on shapes, values and attributes that no exporter would give it. $RUNNEL_TRIALS
// sets how many each op gets.

#include <cstdlib>

#include "absl/strings/str_replace.h"
#include "framework/ops/standard_ops.h"
#include "gtest/gtest.h"
#include "testing/child_process.h"
#include "testing/op_trial.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

constexpr int kTrials = __has_feature(address_sanitizer) ? 100 : 500;

using IllFormedTest = ::testing::TestWithParam<std::string>;

TEST_P(IllFormedTest, GetsAnAnswerOrAStatus) {
  const char* const given = std::getenv("RUNNEL_TRIALS");
  const Device& device = TestDevice();  // Made once, and not in each child.
  const auto search = [&](Announce announce) {
    SearchTrials(*StandardOps().Find(GetParam()), given == nullptr ? kTrials : std::atoi(given),
                 [&](const OpTrial& trial) {
                   announce(trial.ToString());
                   return trial.Run(device).status();
                 });
  };
  EXPECT_EQ(Survive(/*seconds=*/5, search), "");
}

INSTANTIATE_TEST_SUITE_P(, IllFormedTest, ::testing::ValuesIn(OpsWithoutCallees()),
                         [](const auto& info) {
                           return absl::StrReplaceAll(info.param, {{">", "_"}});
                         });

}  // namespace

}  // namespace runnel

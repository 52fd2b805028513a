// Sets the code for each op that has a lowering against its kernel, on a sample of mutated inputs.

#include <cstdlib>

#include "compiler/jit/jit.h"
#include "compiler/lowering/all_rules.h"
#include "framework/ops/standard_ops.h"
#include "gtest/gtest.h"
#include "testing/op_trial.h"
#include "testing/test_model.h"

namespace runnel::jit {
namespace {

constexpr int kTrials = 200;

std::vector<std::string> LoweredOps() {
  std::vector<std::string> names = OpsWithoutCallees();
  std::erase_if(names,
                [](const std::string& name) { return lowering::AllRules().Find(name) == nullptr; });
  return names;
}

using EachOpTest = ::testing::TestWithParam<std::string>;

TEST_P(EachOpTest, CompiledCodeGivesTheKernelsOutcome) {
  const char* const given = std::getenv("RUNNEL_TRIALS");
  const int trials = given == nullptr ? kTrials : std::atoi(given);
  const auto compiler = MakeJit({.mode = Options::Mode::kAlways});
  int round = 0;
  SearchTrials(*StandardOps().Find(GetParam()), trials, [&](const OpTrial& trial) {
    const auto want = trial.Run(TestDevice());
    const bool is_sampled = ++round % 20 == 0 && !absl::IsResourceExhausted(want.status());
    if (is_sampled && !HasFailure())
      EXPECT_EQ(Difference(trial.Run(TestDevice(), compiler), want), "") << trial.ToString();
    return want.status();
  });
}

INSTANTIATE_TEST_SUITE_P(, EachOpTest, ::testing::ValuesIn(LoweredOps()),
                         [](const auto& info) { return info.param; });

}  // namespace

}  // namespace runnel::jit

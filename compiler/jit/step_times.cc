#include "compiler/jit/step_times.h"

#include <algorithm>
#include <numeric>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "framework/ops/epilogue_ops.h"
#include "framework/ops/fused_calls.h"

namespace runnel::jit {

bool StepTimes::Suits(const Plan& plan, Clock::duration call) {
  constexpr std::chrono::microseconds kLeastMeanStep{10};
  return call >= kLeastMeanStep * std::ssize(plan.steps) &&
         std::ranges::all_of(plan.steps, [](const Step& step) {
           return (step.callees.empty() || IsFusedCall(step.node->op)) && !step.node->on_device;
         });
}

void StepTimes::BeginStep(const Node& /*node*/, int index) {
  if (++depth_ != 2) return;
  if (index >= std::ssize(times_)) times_.resize(index + 1);
  running_ = index;
  start_ = Clock::now();
}

void StepTimes::End() {
  if (depth_-- == 2) times_[running_] += Clock::now() - start_;
}

bool StepTimes::AreNearlyAll(std::span<const Step* const> steps, const Plan& plan) const {
  constexpr double kNearlyAll = 0.88;
  if (times_.size() != plan.steps.size()) return false;
  // A step of a fused call's definition is none of the plan's own.
  const absl::flat_hash_set<const Step*> wanted(steps.begin(), steps.end());
  Clock::duration theirs{}, fused{};
  for (size_t i = 0; i < times_.size(); ++i) {
    const std::string& op = plan.steps[i].node->op;
    if (wanted.contains(&plan.steps[i]) || (IsContraction(op) && !absl::StrContains(op, "Conv"))) {
      theirs += times_[i];
    } else if (IsFusedCall(op)) {
      fused += times_[i];
    }
  }
  // Generated code multiplies no faster than a kernel does, but it does gain a little on a fused
  // call, which matters if there is not much else.
  return theirs + std::min(fused, theirs / 2) >
         kNearlyAll * std::reduce(times_.begin(), times_.end());
}

}  // namespace runnel::jit

#include "compiler/jit/step_times.h"

#include <algorithm>
#include <numeric>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "framework/graph/graph_builder.h"
#include "framework/ops/epilogue_ops.h"
#include "framework/ops/fused_calls.h"

namespace runnel::jit {
namespace {

// Generated code beats the kernel only on a matmul whose weights are small or thin.
bool IsWideMatMul(const Node& node) {
  constexpr int64_t kLeastWeights = 1 << 16, kLeastWidth = 32;
  if (!IsContraction(node.op) || absl::StrContains(node.op, "Conv") || node.num_inputs() < 2)
    return false;
  const Literal* weights = ConstantLiteral(node.inputs[1]);
  const int64_t size = weights != nullptr ? weights->shape.num_elements() : 0;
  return size >= kLeastWeights && size / std::ranges::max(weights->shape.dims()) >= kLeastWidth;
}

}  // namespace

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
    const Node& node = *plan.steps[i].node;
    if (wanted.contains(&plan.steps[i]) || IsWideMatMul(node)) {
      theirs += times_[i];
    } else if (IsFusedCall(node.op)) {
      fused += times_[i];
    }
  }
  // Generated code gains a little on a fused call, which matters if there is not much else.
  return theirs + std::min(fused, theirs / 2) >
         kNearlyAll * std::reduce(times_.begin(), times_.end());
}

}  // namespace runnel::jit

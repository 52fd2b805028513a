#include "compiler/jit/site.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_format.h"
#include "compiler/jit/background.h"
#include "framework/log.h"

namespace runnel::jit {
namespace {

int CountSteps(const Plan& plan) {
  int count = 0;
  for (const Step& step : plan.steps) {
    ++count;
    for (const auto& callee : step.callees)
      count += callee->Peek() == nullptr ? 0 : CountSteps(*callee->Peek());
  }
  return count;
}

// The caller waits for a compile in line, so that must be repaid first. One in the background only
// competes for a core.
Site::Duration FirstThreshold(const Plan& plan, int threads) {
  const Site::Duration cost = std::chrono::milliseconds(20 + CountSteps(plan));
  return threads == 1 ? cost : cost / 8;
}

}  // namespace

Site::Site(std::shared_ptr<const Plan> plan, const Options& options, int threads)
    : plan_(std::move(plan)),
      options_(options),
      threads_(threads),
      variables_(lowering::FindVariables(*plan_)),
      threshold_(FirstThreshold(*plan_, threads)) {}

Site::State Site::state() const {
  const std::lock_guard lock(mutex_);
  return state_;
}

void Site::Observe(std::span<const Tensor> tensors) {
  constexpr size_t kMostRemembered = 16;
  lowering::CallShape call = lowering::CallShape::Of(tensors);
  if (std::ranges::count(recent_, call) > 0) return;
  // The first stays, so that what has varied once is not taken for a constant again.
  if (recent_.size() == kMostRemembered) recent_.erase(recent_.begin() + 1);
  recent_.push_back(std::move(call));
}

absl::Status Site::Compile(lowering::Signature signature) {
  const Step* culprit = nullptr;
  const auto compiled = Specialization::Compile(*plan_, variables_, std::move(signature), options_,
                                                threads_, &culprit);
  Log([&] {
    return absl::StrFormat(
        "a region of %d steps %s", CountSteps(*plan_),
        compiled.ok() ? "is compiled" : "is not compiled: " + compiled.status().ToString());
  });
  if (absl::IsInvalidArgument(compiled.status())) return compiled.status();
  const std::lock_guard lock(mutex_);
  if (compiled.ok()) {
    if (state_.specializations.size() == kMaxSpecializations)
      state_.specializations.erase(state_.specializations.begin());
    state_.specializations.push_back(*compiled);
    ++state_.compiles;
  } else {
    state_.refusal = compiled.status();
    state_.culprit = culprit;
  }
  spent_ = {};
  ++version_;
  return absl::OkStatus();
}

absl::Status Site::CompileNow(std::span<const Tensor> tensors) {
  const std::lock_guard compiling(compiling_);
  std::unique_lock lock(mutex_);
  std::vector<int64_t> symbols;
  const auto covers = [&](const auto& compiled) {
    return compiled->lowered.signature.Bind(tensors, symbols);
  };
  const bool is_full =
      options_.is_deterministic && state_.specializations.size() == kMaxSpecializations;
  if (!state_.refusal.ok() || is_full || std::ranges::any_of(state_.specializations, covers))
    return absl::OkStatus();
  Observe(tensors);
  lowering::Signature signature = lowering::Signature::Generalize(tensors, recent_);
  lock.unlock();
  return Compile(std::move(signature));
}

void Site::AddTime(std::span<const Tensor> tensors, Duration spent) {
  std::unique_lock lock(mutex_);
  if (!job_.expired() || !state_.refusal.ok()) return;
  Observe(tensors);
  if ((spent_ += spent) < threshold_) return;
  // Traffic that keeps needing new code gets it ever more rarely.
  spent_ = {};
  threshold_ = std::min<Duration>(2 * threshold_, std::chrono::hours(1));
  lowering::Signature signature = lowering::Signature::Generalize(tensors, recent_);
  if (threads_ == 1) {
    lock.unlock();
    return Compile(std::move(signature)).IgnoreError();
  }
  job_ = RunInBackground([site = weak_from_this(), signature = std::move(signature)] {
    if (const std::shared_ptr<Site> alive = site.lock()) alive->Compile(signature).IgnoreError();
  });
}

}  // namespace runnel::jit

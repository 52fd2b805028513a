#include "compiler/jit/site.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/str_format.h"
#include "common_runtime/background/background.h"
#include "framework/base/log.h"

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

Site::Duration EstimateCompileTime(const Plan& plan) {
  return std::chrono::milliseconds(20 + CountSteps(plan));
}

// Traffic that keeps needing new code gets it ever more rarely.
Site::Duration Doubled(Site::Duration wait) {
  return std::min<Site::Duration>(2 * wait, std::chrono::hours(1));
}

// Returns the signature of code that would suit the traffic better, if there is one.
std::optional<lowering::Signature> BetterSignature(const Specialization& general,
                                                   const Traffic& traffic) {
  const lowering::Signature& present = general.lowered.signature;
  const std::optional<std::vector<int64_t>> dominant = traffic.Dominant();
  lowering::Signature better = present.At(dominant.value_or(traffic.Mean()));
  if (dominant.has_value()) {
    for (int symbol = 0; symbol < std::ssize(better.examples); ++symbol) better.Pin(symbol);
    return better;
  }
  const auto is_near = [](int64_t a, int64_t b) { return a < 2 * b && b < 2 * a; };
  const bool suits = std::ranges::equal(better.typical, present.typical, is_near) &&
                     std::ranges::equal(better.examples, present.examples, is_near);
  if (suits || !present.Admits(better.examples)) return std::nullopt;
  return better;
}

}  // namespace

Site::Site(std::shared_ptr<const Plan> plan, const Options& options, int threads)
    : plan_(std::move(plan)),
      options_(options),
      threads_(threads),
      variables_(lowering::FindVariables(*plan_)),
      tuning_period_(
          std::max<Duration>(EstimateCompileTime(*plan_), std::chrono::milliseconds(250))),
      // With one thread the callers compile, so the executor must first have spent as long as that
      // will take. A background compile only competes for a core, and can start sooner.
      threshold_(EstimateCompileTime(*plan_) / (threads == 1 ? 1 : 8)) {
  if (options.cache != nullptr && options.accelerator == nullptr && !options.is_deterministic)
    record_.emplace(*plan_, options, threads);
}

void Site::Restore() {
  if (!record_.has_value()) return;
  for (lowering::Signature& signature : record_->Read()) {
    if (signature.arguments.size() != plan_->arguments.size() + variables_.size()) continue;
    Job job = {
        Compilation(plan_, std::move(signature), options_, threads_, /*only_restores=*/true)};
    while (!job.compilation.is_done()) job.compilation.Advance();
    const absl::Status& status = job.compilation.result().status();
    if (status.ok() || absl::IsUnimplemented(status)) Install(job);
    if (status.ok())
      Log([&] {
        return absl::StrFormat("a region of %d steps has cached code", CountSteps(*plan_));
      });
  }
}

void Site::Remember(const Specialization& compiled) {
  if (!record_.has_value()) return;
  const absl::MutexLock lock(mutex_);
  if (remembered_.insert(&compiled).second) WriteRecord();
}

void Site::WriteRecord() const {
  std::vector<lowering::Signature> signatures;
  for (const auto& compiled : state_.specializations) {
    if (remembered_.contains(compiled.get())) signatures.push_back(compiled->lowered.signature);
  }
  if (refused_.has_value()) signatures.push_back(*refused_);
  record_->Write(signatures);
}

Site::State Site::state() const {
  const absl::MutexLock lock(mutex_);
  return state_;
}

void Site::Observe(std::span<const Tensor> tensors) {
  constexpr size_t kMostRemembered = 16;
  lowering::CallShape call = lowering::CallShape::Of(tensors);
  if (std::ranges::count(recent_, call) > 0) return;
  // The first call is never forgotten, so that a size that has varied once is not taken for a
  // constant again.
  if (recent_.size() == kMostRemembered) recent_.erase(recent_.begin() + 1);
  recent_.push_back(std::move(call));
}

std::shared_ptr<Site::Job> Site::Start(lowering::Signature signature,
                                       std::shared_ptr<const Specialization> retunes,
                                       const StepTimes& step_times) {
  auto job = std::make_shared<Job>(Compilation(plan_, std::move(signature), options_, threads_),
                                   std::move(retunes), step_times);
  job_ = job;
  if (threads_ != 1) return job;
  paused_job_ = std::move(job);
  has_paused_job_ = true;
  return nullptr;
}

void Site::ContinueInBackground(std::shared_ptr<Job> job) {
  if (job == nullptr) return;
  // The job ends with its next step once the session has let go of the site.
  RunInBackground([site = weak_from_this(), job = std::move(job)] {
    const std::shared_ptr<Site> alive = site.lock();
    return alive != nullptr && alive->Advance(*job);
  });
}

bool Site::Advance(Job& job) {
  job.compilation.Advance();
  if (!job.compilation.is_done())
    return !job.step_times.AreNearlyAll(job.compilation.library_calls(), *plan_);
  const absl::Status& status = job.compilation.result().status();
  Log([&] {
    return absl::StrFormat("a region of %d steps %s", CountSteps(*plan_),
                           status.ok() ? "is compiled" : "is not compiled: " + status.ToString());
  });
  // An error of this one call says nothing of others, and code that was to be retuned still serves.
  if (status.ok() || (!absl::IsInvalidArgument(status) && job.retunes == nullptr)) Install(job);
  return false;
}

void Site::Install(const Job& job) {
  constexpr size_t kMostDominantShapes = 3;
  const Compilation::Result& compiled = job.compilation.result();
  const absl::MutexLock lock(mutex_);
  auto& all = state_.specializations;
  if (!compiled.ok()) {
    state_.refusal = compiled.status();
    state_.culprit = job.compilation.culprit();
  } else if (job.retunes == nullptr) {
    all.push_back(*compiled);
  } else if (!(*compiled)->lowered.signature.is_fixed()) {
    std::ranges::replace(all, job.retunes, *compiled);
  } else {
    if (dominant_shapes_ == kMostDominantShapes) all.erase(all.begin() + --dominant_shapes_);
    all.insert(all.begin(), *compiled);
    ++dominant_shapes_;
  }
  if (all.size() > kMaxSpecializations) all.erase(all.begin() + dominant_shapes_);
  std::erase_if(remembered_, [&](const Specialization* known) {
    mutex_.AssertHeld();
    return std::ranges::none_of(all, [&](const auto& kept) { return kept.get() == known; });
  });
  if (compiled.ok() && (*compiled)->is_restored) remembered_.insert(compiled->get());
  // A later process must be refused too, or it would not find the parts that have code.
  if (record_.has_value() && absl::IsUnimplemented(compiled.status())) {
    refused_ = job.compilation.signature();
    if (!job.compilation.only_restores()) WriteRecord();
  }
  state_.compiles += compiled.ok() && !(*compiled)->is_restored ? 1 : 0;
  spent_ = {};
  ++version_;
}

std::shared_ptr<Site::Job> Site::JobFor(std::span<const Tensor> tensors) {
  std::vector<int64_t> symbols;
  const auto covers = [&](const auto& compiled) {
    return compiled->lowered.signature.Bind(tensors, symbols);
  };
  const bool is_full =
      options_.is_deterministic && state_.specializations.size() == kMaxSpecializations;
  if (!state_.refusal.ok() || is_full || std::ranges::any_of(state_.specializations, covers))
    return nullptr;
  Observe(tensors);
  return std::make_shared<Job>(
      Compilation(plan_, lowering::Signature::Generalize(tensors, recent_), options_, threads_));
}

absl::Status Site::CompileNow(std::span<const Tensor> tensors) {
  const absl::MutexLock compiling(compiling_);
  absl::ReleasableMutexLock lock(mutex_);
  const std::shared_ptr<Job> job = JobFor(tensors);
  lock.Release();
  if (job == nullptr) return absl::OkStatus();
  while (Advance(*job)) {
  }
  const absl::Status& status = job->compilation.result().status();
  if (status.ok() && options_.mode != Options::Mode::kAuto) Remember(**job->compilation.result());
  return absl::IsInvalidArgument(status) ? status : absl::OkStatus();
}

std::function<bool()> Site::CompileInSteps(std::span<const Tensor> tensors) {
  const absl::MutexLock lock(mutex_);
  return [site = shared_from_this(), job = JobFor(tensors)] {
    return job != nullptr && site->Advance(*job);
  };
}

void Site::AddTime(std::span<const Tensor> tensors, Duration spent, const StepTimes& step_times) {
  absl::ReleasableMutexLock lock(mutex_);
  if (!job_.expired() || !state_.refusal.ok()) return;
  Observe(tensors);
  if ((spent_ += spent) < threshold_) return;
  spent_ = {};
  threshold_ = Doubled(threshold_);
  lowering::Signature signature = lowering::Signature::Generalize(tensors, recent_);
  std::shared_ptr<Job> job = Start(std::move(signature), nullptr, step_times);
  lock.Release();
  ContinueInBackground(std::move(job));
}

void Site::Retune(const std::shared_ptr<const Specialization>& general, const Traffic& traffic) {
  std::optional<lowering::Signature> better = BetterSignature(*general, traffic);
  absl::ReleasableMutexLock lock(mutex_);
  if (!better.has_value() || !job_.expired()) return;
  tuning_period_ = Doubled(tuning_period_);
  std::shared_ptr<Job> job = Start(*std::move(better), general);
  lock.Release();
  ContinueInBackground(std::move(job));
}

void Site::LendTime(Duration spent) {
  // A slice ends with the first step that passes this time.
  constexpr std::chrono::milliseconds kSlice{50};
  if (!has_paused_job_.load(std::memory_order_relaxed)) return;
  absl::ReleasableMutexLock lock(mutex_);
  if (paused_job_ == nullptr || (until_slice_ -= spent) > Duration()) return;
  std::shared_ptr<Job> job = std::move(paused_job_);
  has_paused_job_ = false;
  lock.Release();
  const auto start = std::chrono::steady_clock::now();
  do {
    if (!Advance(*job)) return;
  } while (std::chrono::steady_clock::now() - start < kSlice);
  const Duration slice = std::chrono::steady_clock::now() - start;
  job->lent += slice;
  const absl::MutexLock relock(mutex_);
  // A short compile is best got over with. A long one gets only a fifth of the thread.
  until_slice_ = job->lent < std::chrono::seconds(1) ? slice / 2 : 4 * slice;
  paused_job_ = std::move(job);
  has_paused_job_ = true;
}

}  // namespace runnel::jit

#include "compiler/jit/jit.h"

#include <algorithm>
#include <atomic>
#include <utility>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/strings/str_replace.h"
#include "absl/synchronization/mutex.h"
#include "compiler/jit/report.h"
#include "compiler/jit/runner.h"
#include "compiler/jit/site.h"
#include "compiler/jit/split_plan.h"
#include "compiler/jit/variable_snapshot.h"
#include "framework/base/errors.h"

namespace runnel::jit {
namespace {

// A plan with one computing op is as fast on the executor, so it is compiled only on request.
bool IsWorthCompiling(const Plan& plan, const Options& options) {
  const auto computing = std::ranges::count_if(plan.steps, lowering::Computes);
  const bool calls =
      std::ranges::any_of(plan.steps, [](const Step& step) { return !step.callees.empty(); });
  return computing > (calls || options.mode != Options::Mode::kAuto ? 0 : 1);
}

Options For(const Accelerator* accelerator, Options options) {
  options.accelerator = accelerator;
  return options;
}

// Manages one plan with a Site. If the plan cannot be compiled whole, it is split into parts, and
// each part gets a SiteTree of its own.
class SiteTree final : public ManagedPlan {
 public:
  SiteTree(std::shared_ptr<const Plan> plan, const Options& options, int threads,
           bool compiles_at_once, int depth = 0)
      : site_(std::make_shared<Site>(std::move(plan), options, threads)),
        parts_compile_at_once_(compiles_at_once),
        compiles_at_once_(compiles_at_once),
        depth_(depth) {
    site_->Restore();
    if (!site_->state().refusal.ok()) Split();
  }

  absl::StatusOr<const Plan*> Get() const override { return site_->plan().get(); }

  std::unique_ptr<FunctionRunner> NewRunner() const override {
    return NewSiteRunner(*site_, compiles_at_once_, [this]() -> const Plan& { return Split(); });
  }

  absl::Status Prepare(RunContext& run, std::span<const Tensor> arguments) const override {
    parts_compile_at_once_ = true;
    VariableSnapshot snapshot(site_->variables());
    const std::optional<std::span<const Tensor>> tensors = snapshot.Take(run, arguments);
    if (tensors.has_value()) RETURN_IF_ERROR(site_->CompileNow(*tensors));
    if (!site_->state().refusal.ok()) Split();
    return absl::OkStatus();
  }

  std::function<bool()> PrepareInSteps(RunContext& run,
                                       std::span<const Tensor> arguments) const override {
    VariableSnapshot snapshot(site_->variables());
    const std::optional<std::span<const Tensor>> tensors = snapshot.Take(run, arguments);
    if (!tensors.has_value()) return [] { return false; };
    return site_->CompileInSteps(*tensors);
  }

  std::string Explain(Detail detail) const override {
    std::string out = Report(*site_, detail);
    const absl::MutexLock lock(mutex_);
    for (const auto& part : parts_) {
      const std::string text = "\n" + part->Explain(detail);
      out +=
          detail == Detail::kSummary
              ? absl::StrReplaceAll(text.substr(0, text.size() - 1), {{"\n", "\n  "}}).substr(1) +
                    "\n"
              : text;
    }
    return out;
  }

  int compiles() const override {
    int count = site_->state().compiles;
    const absl::MutexLock lock(mutex_);
    for (const auto& part : parts_) count += part->compiles();
    return count;
  }

  size_t code_bytes() const override {
    size_t bytes = 0;
    for (const auto& compiled : site_->state().specializations)
      bytes += compiled->native.has_value() ? compiled->native->code.bytes : 0;
    const absl::MutexLock lock(mutex_);
    for (const auto& part : parts_) bytes += part->code_bytes();
    return bytes;
  }

 private:
  const Plan& Split() const {
    // Each level of parts takes room on the caller's stack.
    constexpr int kDeepestPart = 32;
    const absl::MutexLock lock(mutex_);
    const auto manage = [&](std::shared_ptr<const Plan> part) -> std::shared_ptr<const PlanSource> {
      mutex_.AssertHeld();
      if (depth_ == kDeepestPart || !IsWorthCompiling(*part, site_->options())) return nullptr;
      return parts_.emplace_back(
          std::make_shared<SiteTree>(std::move(part), For(nullptr, site_->options()),
                                     site_->threads(), parts_compile_at_once_, depth_ + 1));
    };
    if (split_ == nullptr) split_ = SplitPlan(site_->plan(), site_->state().culprit, manage);
    return *split_;
  }

  const std::shared_ptr<Site> site_;
  mutable std::atomic<bool> parts_compile_at_once_;
  const bool compiles_at_once_;
  const int depth_;  // How many splits have led to this plan.
  mutable absl::Mutex mutex_;
  mutable std::shared_ptr<const Plan> split_ ABSL_GUARDED_BY(mutex_);
  mutable std::vector<std::shared_ptr<const SiteTree>> parts_ ABSL_GUARDED_BY(mutex_);
};

class Jit final : public RegionCompiler {
 public:
  explicit Jit(const Options& options) : options_(options) {}

  std::shared_ptr<const ManagedPlan> Manage(std::shared_ptr<const Plan> plan,
                                            const Resources& resources) const override {
    if (!IsWorthCompiling(*plan, options_)) return nullptr;
    // Generated kernels have not yet passed on a real GPU, so only a user who asks gets them.
    const bool is_for_gpu = UsesAccelerator(*plan) && options_.mode != Options::Mode::kAuto;
    Options options = For(is_for_gpu ? resources.accelerator : nullptr, options_);
    options.budget = resources.budget;
    options.cache = resources.cache;
    return std::make_shared<SiteTree>(
        std::move(plan), options, resources.threads,
        options_.mode != Options::Mode::kAuto || options_.is_deterministic);
  }

 private:
  const Options options_;
};

}  // namespace

std::shared_ptr<const RegionCompiler> MakeJit(const Options& options) {
  return std::make_shared<Jit>(options);
}

}  // namespace runnel::jit

#ifndef RUNNEL_COMPILER_JIT_SITE_H_
#define RUNNEL_COMPILER_JIT_SITE_H_

#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "compiler/jit/compilation.h"
#include "compiler/jit/options.h"
#include "compiler/jit/site_record.h"
#include "compiler/jit/specialization.h"
#include "compiler/jit/step_times.h"
#include "compiler/jit/traffic.h"

namespace runnel::jit {

// Decides when one plan is compiled and for which shapes, and owns the resulting specializations.
// All the runners of the plan share one Site, which is thread-safe.
class Site : public std::enable_shared_from_this<Site> {
 public:
  using Duration = std::chrono::steady_clock::duration;

  // Past this number the oldest specialization is dropped, or in deterministic mode no more are
  // made.
  static constexpr size_t kMaxSpecializations = 8;

  struct State {
    // A call takes the first specialization that covers it.
    std::vector<std::shared_ptr<const Specialization>> specializations;
    absl::Status refusal;  // Why the plan is no longer compiled whole.
    const Step* culprit = nullptr;
    int compiles = 0;
  };

  Site(std::shared_ptr<const Plan> plan, const Options& options, int threads);

  const std::shared_ptr<const Plan>& plan() const { return plan_; }
  const Options& options() const { return options_; }
  int threads() const { return threads_; }
  std::span<const lowering::VariableSource> variables() const { return variables_; }

  // The version changes whenever the state does, so runners can poll it without the lock.
  int version() const { return version_.load(std::memory_order_acquire); }
  State state() const;

  // Loads the code that the code cache has for the plan. Restore must precede any call.
  void Restore();
  // Has the code cache keep this code for later processes, now that it has proved its worth.
  void Remember(const Specialization& compiled);

  // Compiles for a call with these tensors, unless that has been done. Returns any error that the
  // executor is sure to raise for it.
  absl::Status CompileNow(std::span<const Tensor> tensors);
  // Works like CompileNow, but returns a function that runs one step of the compile and says
  // whether more follow.
  std::function<bool()> CompileInSteps(std::span<const Tensor> tensors);
  // Counts time that the executor has spent on calls like this one, which no code covers, and
  // compiles once that would pay.
  void AddTime(std::span<const Tensor> tensors, Duration spent, const StepTimes& step_times = {});

  // Returns how much time a summary of traffic must span before it goes to Retune.
  Duration tuning_period() const { return tuning_period_.load(std::memory_order_relaxed); }
  // Compiles again if `general` was tuned for other sizes than those in `traffic`. The code in use
  // thus depends on recent calls, and not on those that came first.
  void Retune(const std::shared_ptr<const Specialization>& general, const Traffic& traffic);

  // With one thread the callers compile, a slice at a time. This runs a slice, if one is waiting
  // and calls have spent long enough since the last.
  void LendTime(Duration spent);

 private:
  struct Job {
    Compilation compilation;
    std::shared_ptr<const Specialization> retunes = nullptr;
    StepTimes step_times = {};
    Duration lent = {};  // The time of its slices so far.
  };

  // Adds the call's shapes to those from which the next signature is generalized.
  void Observe(std::span<const Tensor> tensors) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // Returns the job that would compile for this call, or null if no code is to be made for it.
  std::shared_ptr<Job> JobFor(std::span<const Tensor> tensors)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // Begins a compile. With one thread the job waits for LendTime, and the result is null. Otherwise
  // the caller must release `mutex_` and pass the result to ContinueInBackground.
  [[nodiscard]] std::shared_ptr<Job> Start(lowering::Signature signature,
                                           std::shared_ptr<const Specialization> retunes,
                                           const StepTimes& step_times = {})
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // Queuing a job blocks during a fork, and the fork waits for a background step that may need
  // `mutex_`. Holding the lock here could therefore deadlock.
  void ContinueInBackground(std::shared_ptr<Job> job) ABSL_LOCKS_EXCLUDED(mutex_);

  // Runs one step, and returns whether another must follow.
  bool Advance(Job& job);
  void Install(const Job& job);
  void WriteRecord() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const std::shared_ptr<const Plan> plan_;
  const Options options_;
  const int threads_;
  const std::vector<lowering::VariableSource> variables_;
  // There is no record without a code cache, or where cached code would change which path an input
  // takes.
  std::optional<SiteRecord> record_;
  std::atomic<int> version_ = 1;
  std::atomic<Duration> tuning_period_;
  std::atomic<bool> has_paused_job_ = false;

  absl::Mutex compiling_;  // Keeps threads that start together from each making the same code.
  mutable absl::Mutex mutex_;
  State state_ ABSL_GUARDED_BY(mutex_);
  // How many of the first specializations Retune has made for one shape each, the newest first.
  size_t dominant_shapes_ ABSL_GUARDED_BY(mutex_) = 0;
  // The record lists these specializations, and the signature that has been refused, if any.
  std::set<const Specialization*> remembered_ ABSL_GUARDED_BY(mutex_);
  std::optional<lowering::Signature> refused_ ABSL_GUARDED_BY(mutex_);
  std::vector<lowering::CallShape> recent_ ABSL_GUARDED_BY(mutex_);
  // A compile starts once the executor's time on uncovered calls reaches the threshold.
  Duration spent_ ABSL_GUARDED_BY(mutex_) = {};
  Duration threshold_ ABSL_GUARDED_BY(mutex_);
  // This pointer has expired unless a compile is under way.
  std::weak_ptr<Job> job_ ABSL_GUARDED_BY(mutex_);
  // With one thread, the job waits here between two slices, until calls have taken `until_slice_`.
  std::shared_ptr<Job> paused_job_ ABSL_GUARDED_BY(mutex_);
  Duration until_slice_ ABSL_GUARDED_BY(mutex_) = {};
};

}  // namespace runnel::jit

#endif  // RUNNEL_COMPILER_JIT_SITE_H_

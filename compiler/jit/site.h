#ifndef RUNNEL_COMPILER_JIT_SITE_H_
#define RUNNEL_COMPILER_JIT_SITE_H_

#include <atomic>
#include <chrono>
#include <deque>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "compiler/jit/options.h"
#include "compiler/jit/specialization.h"

namespace runnel::jit {

// Decides when one plan is compiled, and for what, and keeps what comes of it. Thread-safe.
class Site : public std::enable_shared_from_this<Site> {
 public:
  using Duration = std::chrono::steady_clock::duration;

  // Past this the oldest goes, or in deterministic mode no more are made.
  static constexpr size_t kMaxSpecializations = 8;

  struct State {
    std::vector<std::shared_ptr<const Specialization>> specializations;  // The oldest first.
    absl::Status refusal;  // Why the plan is no longer compiled whole.
    const Step* culprit = nullptr;
    int compiles = 0;
  };

  Site(std::shared_ptr<const Plan> plan, const Options& options, int threads);

  const std::shared_ptr<const Plan>& plan() const { return plan_; }
  const Options& options() const { return options_; }
  int threads() const { return threads_; }
  std::span<const lowering::VariableSource> variables() const { return variables_; }

  // It changes whenever the state does.
  int version() const { return version_.load(std::memory_order_acquire); }
  State state() const;

  // Compiles for a call with these tensors, unless that has been done. Returns any error that the
  // executor is sure to raise for it.
  absl::Status CompileNow(std::span<const Tensor> tensors);
  // Counts time that the executor has spent on calls like this one, and compiles once that would
  // pay.
  void AddTime(std::span<const Tensor> tensors, Duration spent);

 private:
  void Observe(std::span<const Tensor> tensors);
  absl::Status Compile(lowering::Signature signature);

  const std::shared_ptr<const Plan> plan_;
  const Options options_;
  const int threads_;
  const std::vector<lowering::VariableSource> variables_;
  std::atomic<int> version_ = 1;

  std::mutex compiling_;      // Keeps threads that start together from each making the same code.
  mutable std::mutex mutex_;  // Guards the rest.
  State state_;
  std::vector<lowering::CallShape> recent_;
  Duration spent_{}, threshold_;
  std::weak_ptr<void> job_;
};

}  // namespace runnel::jit

#endif  // RUNNEL_COMPILER_JIT_SITE_H_

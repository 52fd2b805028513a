#include "common_runtime/session/rehearsal.h"

#include <algorithm>
#include <utility>

#include "common_runtime/background/process_guard.h"
#include "common_runtime/threads/thread_pool.h"
#include "framework/base/errors.h"
#include "framework/base/log.h"
#include "framework/platform/float_mode.h"

namespace runnel {
namespace {

using Clock = std::chrono::steady_clock;

}  // namespace

Rehearsal::Rehearsal(std::shared_ptr<const Executable> on_cpu, std::vector<Tensor> inputs,
                     Duration cpu_time, bool has_state, Setup setup)
    : on_cpu_(std::move(on_cpu)),
      inputs_(std::move(inputs)),
      cpu_time_(cpu_time),
      has_state_(has_state),
      setup_(std::move(setup)),
      next_(setup_.executable == nullptr ? &Rehearsal::OpenGpu : &Rehearsal::Compile) {}

bool Rehearsal::Advance() {
  const SessionState& state = *on_cpu_->state();
  if (state.is_closed || on_cpu_->is_retired()) return false;
  const ThreadPool::Caller caller;
  const Budget::Scope budget(state.budget.get());
  const ScopedFloatMode float_mode;
  const Clock::time_point start = Clock::now();
  const absl::Status status = (this->*next_)();
  cost_ += Clock::now() - start;
  // A fork or the process's exit has cut the step short. After a fork the parent repeats it.
  if (absl::IsCancelled(status)) return true;
  if (status.ok()) return next_ != nullptr;
  Log([&] { return "a plan stays on the CPU: " + status.ToString(); });
  return false;
}

absl::Status Rehearsal::OpenGpu() {
  const Device* gpu = on_cpu_->state()->options.find_gpu();
  is_hopeless_ = gpu == nullptr;
  if (is_hopeless_) return FailedPrecondition("there is no GPU to use");
  ASSIGN_OR_RETURN(setup_.executable, Executable::Begin(on_cpu_->state(), *gpu, on_cpu_->request(),
                                                        inputs_, /*once=*/false));
  next_ = &Rehearsal::Plan;
  return absl::OkStatus();
}

absl::Status Rehearsal::Plan() {
  ASSIGN_OR_RETURN(const bool is_planned,
                   setup_.executable->Advance({.cancelled = &GuardIsWanted()}));
  if (!is_planned) return absl::OkStatus();
  is_hopeless_ = !UsesAccelerator(setup_.executable->plan());
  if (is_hopeless_) return FailedPrecondition("none of its steps would run on the GPU");
  next_ = &Rehearsal::Compile;
  return absl::OkStatus();
}

absl::Status Rehearsal::Compile() {
  const SessionState& state = *on_cpu_->state();
  if (setup_.workspace == nullptr) {
    if (has_state_) {
      setup_.variables = state.variables->Copy();
      setup_.resources = state.resources->CopyWithout(ResourceTable::Kind::kRandomStream);
    }
    setup_.workspace = std::make_unique<Workspace>(setup_.executable, setup_.variables.get(),
                                                   setup_.resources.get());
  }
  const ManagedPlan* managed = setup_.executable->managed().get();
  if (managed != nullptr && compile_step_ == nullptr) {
    RunContext run = {.variables = state.variables.get()};
    compile_step_ = managed->PrepareInSteps(run, inputs_);
  } else if (managed == nullptr || !compile_step_()) {
    next_ = &Rehearsal::WarmUp;
  }
  return absl::OkStatus();
}

absl::Status Rehearsal::Call(Duration timeout) {
  std::vector<Tensor> outputs(on_cpu_->request().fetches.size());
  return setup_.workspace->Run(
      inputs_, outputs,
      {.limits = {.deadline = Clock::now() + timeout, .cancelled = &GuardIsWanted()}});
}

absl::Status Rehearsal::WarmUp() {
  // The warm-up calls copy the weights, load the libraries, record graphs, and let the compiler
  // time its code against the executor, which may be far slower.
  constexpr int kCalls = 26;
  const Duration allowed = std::chrono::seconds(5) + 64 * cpu_time_;
  const Clock::time_point start = Clock::now();
  RETURN_IF_ERROR(Call(allowed - warm_up_time_));
  warm_up_time_ += Clock::now() - start;
  if (++warm_up_calls_ < kCalls && warm_up_time_ < allowed / 2) return absl::OkStatus();
  next_ = &Rehearsal::Time;
  return absl::OkStatus();
}

absl::Status Rehearsal::Time() {
  constexpr size_t kCalls = 5;
  const Clock::time_point start = Clock::now();
  const absl::Status status = Call(2 * cpu_time_);
  if (!absl::IsDeadlineExceeded(status)) RETURN_IF_ERROR(status);
  times_.push_back(status.ok() ? Clock::now() - start : 2 * cpu_time_);
  if (times_.size() < kCalls) return absl::OkStatus();
  std::ranges::sort(times_);
  gpu_time_ = times_[kCalls / 2];
  next_ = nullptr;
  return absl::OkStatus();
}

}  // namespace runnel

#include "common_runtime/session/session.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "common_runtime/session/executable.h"
#include "common_runtime/session/idle_workspaces.h"
#include "common_runtime/session/offloader.h"
#include "common_runtime/session/request_record.h"
#include "common_runtime/session/session_state.h"
#include "common_runtime/session/workspace.h"
#include "common_runtime/threads/thread_pool.h"
#include "common_runtime/tracing/span.h"
#include "framework/base/errors.h"
#include "framework/base/parallel.h"
#include "framework/execution/variable.h"
#include "framework/platform/float_mode.h"

namespace runnel {
namespace {

using Clock = std::chrono::steady_clock;

// Idle memory counts against the budget, and must leave most of that to the calls.
IdleWorkspaces::Limits IdleLimitsFor(const SessionOptions& options) {
  IdleWorkspaces::Limits limits;
  if (options.max_memory_bytes == 0) return limits;
  limits.host_bytes = std::min(limits.host_bytes, options.max_memory_bytes / 4);
  limits.device_bytes = std::min(limits.device_bytes, options.max_memory_bytes / 4);
  return limits;
}

}  // namespace

Session::Session(std::shared_ptr<const ModelGraph> graph, const SessionOptions& options)
    : state_(std::make_shared<SessionState>(std::move(graph), options)),
      idle_(std::make_unique<IdleWorkspaces>(IdleLimitsFor(options))) {}

Session::~Session() { Close(); }

const ModelGraph& Session::graph() const { return *state_->graph; }
const SessionOptions& Session::options() const { return state_->options; }
VariableTable& Session::variables() { return *state_->variables; }

void Session::MoveVariablesToStore() {
  const Budget::Scope budget(state_->budget.get());
  const std::vector<std::shared_ptr<Variable>> all = state_->variables->All();
  const auto move = [&](int64_t i, int /*worker*/) { all[i]->MoveToStore(state_->weights()); };
  // Moving is worth waking the thread pool for only when there is a code cache.
  if (state_->options.code_cache != nullptr) return state_->workers->Run(std::ssize(all), move);
  Workers().Run(std::ssize(all), move);
}

void Session::RestorePlans(const RunLimits& limits) {
  if (state_->options.code_cache == nullptr) return;
  const Budget::Scope budget(state_->budget.get());
  const ScopedFloatMode float_mode;
  auto record = std::make_unique<RequestRecord>(*state_->graph, state_->options.code_cache);
  record->ForEach([&](const Request& request, std::span<const Tensor> inputs) {
    // An error is safe to ignore here, since a run of the request will meet it again.
    if (limits.Check().ok()) MakePlan(request, inputs, {.limits = limits}).IgnoreError();
  });
  record_ = std::move(record);
}

MemoryUse Session::memory_use() {
  MemoryUse use = {.weights = state_->weights().bytes(), .charged = state_->budget->bytes_in_use()};
  const absl::MutexLock lock(mutex_);
  use.idle_buffers = idle_->host_bytes();
  for (const Entry& entry : entries_) {
    if (const auto& managed = entry.executable->managed()) use.code += managed->code_bytes();
  }
  return use;
}

void Session::Close() {
  state_->is_closed = true;
  const absl::MutexLock lock(mutex_);
  Forget([](const Entry& /*entry*/) { return true; });
}

void Session::Forget(absl::FunctionRef<bool(const Entry&)> is_unwanted) {
  std::erase_if(entries_, [&](const Entry& entry) {
    if (!is_unwanted(entry)) return false;
    entry.executable->Retire();
    if (entry.offloader != nullptr) entry.offloader->Retire();
    return true;
  });
  idle_->DropRetired();
}

const Device& Session::CurrentDevice() const {
  const SessionOptions& options = state_->options;
  const Accelerator* accelerator = options.device->accelerator;
  const bool has_lost_gpu =
      accelerator != nullptr && options.host_device != nullptr && !accelerator->is_usable();
  return has_lost_gpu ? *options.host_device : *options.device;
}

Session::Lease Session::Borrow(const Request& request, std::span<const Tensor> inputs,
                               bool may_offload) {
  const Device& device = CurrentDevice();
  const auto is_stale = [&](const Entry& entry) {
    return entry.executable->is_stale() || &entry.executable->device() != &device;
  };
  const absl::MutexLock lock(mutex_);
  if (std::ranges::any_of(entries_, is_stale)) Forget(is_stale);
  const auto found = std::ranges::find_if(
      entries_, [&](const Entry& entry) { return entry.executable->Serves(request, inputs); });
  if (found == entries_.end()) return {};
  std::rotate(entries_.begin(), found, found + 1);
  Lease lease = {entries_.front(), nullptr, nullptr};
  if (may_offload && lease.entry.offloader != nullptr)
    lease.on_gpu = lease.entry.offloader->Route(inputs);
  lease.workspace = idle_->Take(lease.on_gpu != nullptr ? *lease.on_gpu : *lease.entry.executable);
  return lease;
}

absl::StatusOr<Session::Lease> Session::MakePlan(const Request& request,
                                                 std::span<const Tensor> inputs,
                                                 const RunOptions& options) {
  constexpr std::chrono::milliseconds kPollInterval{2};
  const tracing::Span span(tracing::Kind::kPlan, "plan", state_->options.files.model_folder);
  std::unique_lock planning(planning_, std::defer_lock);
  while (!planning.try_lock_for(kPollInterval))
    RETURN_IF_ERROR(WithContext(options.limits.Check(), "while another run was planning"));
  if (Lease lease = Borrow(request, inputs, /*may_offload=*/false);
      lease.entry.executable != nullptr)
    return lease;

  const Device& device = CurrentDevice();
  std::erase_if(paused_, [&](const auto& paused) {
    return paused->is_stale() || &paused->device() != &device;
  });
  const auto paused = std::ranges::find_if(
      paused_, [&](const auto& executable) { return executable->Serves(request, inputs); });
  std::shared_ptr<Executable> executable;
  if (paused != paused_.end() && !options.once) {
    executable = std::move(*paused);
    paused_.erase(paused);
  } else {
    ASSIGN_OR_RETURN(executable, Executable::Begin(state_, device, request, inputs, options.once));
  }
  for (bool is_planned = false; !is_planned;) {
    ASSIGN_OR_RETURN(is_planned, executable->Advance(options.limits));
    if (const absl::Status stop = options.limits.Check(); !is_planned && !stop.ok()) {
      if (options.once) return stop;
      if (paused_.size() == kMaxPlans) paused_.erase(paused_.begin());
      paused_.push_back(std::move(executable));
      return WithContext(stop, "while planning, which the next such run resumes");
    }
  }
  if (options.once) {
    executable->Retire();
    return Lease{{std::move(executable), nullptr}, nullptr, nullptr};
  }
  if (record_ != nullptr) record_->Add(request, inputs);
  const Entry entry = {executable, Offloader::For(executable)};
  const absl::MutexLock lock(mutex_);
  if (entries_.size() == kMaxPlans) {
    const Executable* oldest = entries_.back().executable.get();
    Forget([&](const Entry& other) { return other.executable.get() == oldest; });
  }
  entries_.insert(entries_.begin(), entry);
  return Lease{entry, nullptr, nullptr};
}

absl::StatusOr<std::shared_ptr<const ManagedPlan>> Session::Prepare(
    const Request& request, std::span<const Tensor> inputs) {
  if (state_->is_closed) return absl::CancelledError("the session is closed");
  const Budget::Scope budget(state_->budget.get());
  const ScopedFloatMode float_mode;
  ASSIGN_OR_RETURN(const Lease lease, MakePlan(request, inputs, {}));
  const std::shared_ptr<const ManagedPlan>& managed = lease.entry.executable->managed();
  RunContext run = {.variables = state_->variables.get()};
  if (managed != nullptr) RETURN_IF_ERROR(managed->Prepare(run, inputs));
  return managed;
}

absl::Status Session::Execute(Lease& lease, std::span<const Tensor> inputs,
                              std::span<Tensor> outputs, const RunOptions& options) {
  Offloader* const offloader = lease.entry.offloader.get();
  const bool is_on_gpu = lease.on_gpu != nullptr;
  if (lease.workspace == nullptr && is_on_gpu) lease.workspace = offloader->TakeWorkspace();
  if (lease.workspace == nullptr)
    lease.workspace =
        std::make_unique<Workspace>(is_on_gpu ? lease.on_gpu : lease.entry.executable);
  const bool is_timed =
      is_on_gpu || (offloader != nullptr && options.tracer == nullptr && offloader->ShouldTime());
  const Clock::time_point start = is_timed ? Clock::now() : Clock::time_point();
  absl::Status status = lease.workspace->Run(inputs, outputs, options);
  const bool must_repeat =
      is_on_gpu && offloader->RecordGpuCall(inputs, Clock::now() - start, status);
  if (is_timed && !is_on_gpu && status.ok()) offloader->RecordCpuCall(inputs, Clock::now() - start);
  {
    const absl::MutexLock lock(mutex_);
    idle_->Put(std::move(lease.workspace));
    if (is_on_gpu && lease.on_gpu->is_retired()) idle_->DropRetired();
    if (!must_repeat) return status;
    lease.workspace = idle_->Take(*lease.entry.executable);
  }
  lease.on_gpu = nullptr;
  return Execute(lease, inputs, outputs, options);
}

absl::Status Session::Run(const Request& request, std::span<const Tensor> inputs,
                          std::span<Tensor> outputs, const RunOptions& given) {
  if (state_->is_closed) return absl::CancelledError("the session is closed");
  const tracing::Span span(tracing::Kind::kRun, "run", state_->options.files.model_folder);
  RunOptions options = given;
  if (!options.limits.deadline.has_value() && state_->options.timeout.count() > 0)
    options.limits.deadline = DeadlineAfter(state_->options.timeout);
  const ThreadPool::Caller caller;
  const Budget::Scope budget(state_->budget.get());
  const ScopedFloatMode float_mode;
  Lease lease = Borrow(request, inputs, /*may_offload=*/options.tracer == nullptr);
  if (lease.entry.executable == nullptr) {
    ASSIGN_OR_RETURN(lease, MakePlan(request, inputs, options));
  }
  return Execute(lease, inputs, outputs, options);
}

}  // namespace runnel

#include "common_runtime/session/offloader.h"

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "common_runtime/background/background.h"
#include "common_runtime/placement/repeatability.h"
#include "framework/base/log.h"

namespace runnel {
namespace {

// Calls fall in one class if the sizes of their inputs are within a factor of two.
int ClassOf(std::span<const Tensor> inputs) {
  uint64_t elements = 0;
  for (const Tensor& input : inputs) elements += input.size();
  return std::bit_width(elements);
}

bool IsFaultOfGpu(const absl::Status& status) {
  return absl::IsResourceExhausted(status) || absl::IsUnimplemented(status) ||
         absl::IsInternal(status);
}

double Microseconds(Offloader::Duration time) {
  return std::chrono::duration<double, std::micro>(time).count();
}

}  // namespace

std::shared_ptr<Offloader> Offloader::For(std::shared_ptr<const Executable> on_cpu) {
  const SessionOptions& options = on_cpu->state()->options;
  // The devices round differently, so in deterministic mode no timing may choose between them.
  if (options.find_gpu == nullptr || options.is_deterministic) return nullptr;
  const Repeatability repeatability = RepeatabilityOf(on_cpu->plan());
  if (repeatability == Repeatability::kNever) return nullptr;
  return std::make_shared<Offloader>(std::move(on_cpu), repeatability == Repeatability::kOnCopies);
}

std::shared_ptr<Executable> Offloader::Route(std::span<const Tensor> inputs) {
  if (!has_moved_calls_.load(std::memory_order_relaxed)) return nullptr;
  const absl::MutexLock lock(mutex_);
  const bool has_moved = on_gpu_ != nullptr && choices_[ClassOf(inputs)].prefers_gpu();
  return has_moved && on_gpu_->device().accelerator->is_usable() ? on_gpu_ : nullptr;
}

std::unique_ptr<Workspace> Offloader::TakeWorkspace() {
  const absl::MutexLock lock(mutex_);
  return has_state_ ? nullptr : std::move(setup_.workspace);
}

bool Offloader::ShouldTime() {
  if (is_hopeless_.load(std::memory_order_relaxed)) return false;
  // Callers that race here lose a count, which does no harm.
  const int untimed = untimed_calls_.load(std::memory_order_relaxed);
  if (untimed > 0) untimed_calls_.store(untimed - 1, std::memory_order_relaxed);
  return untimed == 0;
}

void Offloader::RecordCpuCall(std::span<const Tensor> inputs, Duration time) {
  // An odd interval does not fall in step with calls that alternate between two sizes.
  constexpr int kUntimedAfterShortCall = 30;
  if (time < DeviceChoice::kShortestMovableCall / 8) untimed_calls_ = kUntimedAfterShortCall;
  if (time < DeviceChoice::kShortestMovableCall) return;
  const int size_class = ClassOf(inputs);
  // A second plan may take as much memory as the first, and calls must not fail for want of that.
  const Budget& budget = *on_cpu_->state()->budget;
  const bool has_room = budget.bytes_in_use() < budget.max_bytes() / 4;
  absl::ReleasableMutexLock lock(mutex_);
  if (!choices_[size_class].RecordCpuCall(time) || !has_room || !rehearsal_.expired()) return;
  if (on_gpu_ != nullptr && !on_gpu_->device().accelerator->is_usable()) return;
  std::vector<Tensor> copies;
  for (const Tensor& input : inputs) {
    absl::StatusOr<Tensor> copy = input.Copy();
    if (!copy.ok()) return;
    copies.push_back(*std::move(copy));
  }
  Rehearsal::Setup setup = std::exchange(setup_, {});
  setup.executable = on_gpu_;
  const auto rehearsal =
      std::make_shared<Rehearsal>(on_cpu_, std::move(copies), time, has_state_, std::move(setup));
  rehearsal_ = rehearsal;
  // RunInBackground blocks while a fork waits for the background step, which may need this lock.
  lock.Release();
  RunInBackground([offloader = weak_from_this(), size_class, rehearsal] {
    if (rehearsal->Advance()) return true;
    if (const std::shared_ptr<Offloader> alive = offloader.lock())
      alive->Conclude(size_class, *rehearsal);
    return false;
  });
}

void Offloader::Conclude(int size_class, Rehearsal& rehearsal) {
  Rehearsal::Setup setup = rehearsal.TakeSetup();
  bool has_moved = false;
  {
    const absl::MutexLock lock(mutex_);
    if (rehearsal.is_hopeless()) is_hopeless_ = true;
    DeviceChoice& choice = choices_[size_class];
    choice.RecordRehearsal(rehearsal.cpu_time(), rehearsal.gpu_time(), rehearsal.cost());
    has_moved = choice.prefers_gpu();
    if (choice.is_promising() && !setup.executable->is_retired() && !on_cpu_->is_retired()) {
      on_gpu_ = setup.executable;
      // Copies of the variables are of no use to the calls themselves.
      if (!has_moved || !has_state_) setup_ = std::move(setup);
      if (has_moved) has_moved_calls_ = true;
    } else {
      if (choice.is_promising()) choice.MoveBack();
      has_moved = false;
      LeaveGpuIfUnused();
    }
  }
  if (!rehearsal.gpu_time().has_value()) return;
  Log([&] {
    return absl::StrFormat("a call takes %.0f microseconds on the CPU and %.0f on the GPU%s",
                           Microseconds(rehearsal.cpu_time()), Microseconds(*rehearsal.gpu_time()),
                           has_moved ? "; calls of its size move to the GPU" : "");
  });
}

bool Offloader::RecordGpuCall(std::span<const Tensor> inputs, Duration time,
                              const absl::Status& status) {
  const absl::MutexLock lock(mutex_);
  DeviceChoice& choice = choices_[ClassOf(inputs)];
  if (status.ok()) choice.RecordGpuCall(time);
  if (IsFaultOfGpu(status) && choice.prefers_gpu()) choice.MoveBack();
  if (!choice.prefers_gpu()) LeaveGpuIfUnused();
  return IsFaultOfGpu(status) && !has_state_;
}

void Offloader::LeaveGpuIfUnused() {
  const auto needs_gpu = [](const auto& entry) { return entry.second.is_promising(); };
  if (on_gpu_ == nullptr || std::ranges::any_of(choices_, needs_gpu)) return;
  std::exchange(on_gpu_, nullptr)->Retire();
  setup_ = {};
  has_moved_calls_ = false;
}

void Offloader::Retire() {
  const absl::MutexLock lock(mutex_);
  choices_.clear();
  LeaveGpuIfUnused();
}

}  // namespace runnel

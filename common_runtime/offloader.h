#ifndef RUNNEL_COMMON_RUNTIME_OFFLOADER_H_
#define RUNNEL_COMMON_RUNTIME_OFFLOADER_H_

#include <atomic>
#include <chrono>
#include <map>
#include <memory>
#include <mutex>
#include <span>

#include "common_runtime/executable.h"
#include "common_runtime/placement/device_choice.h"
#include "common_runtime/rehearsal.h"
#include "common_runtime/workspace.h"

namespace runnel {

// Moves one request's calls from the CPU to the GPU where they are faster there, size by size. No
// call waits for the GPU to be opened or tried, since that happens in the background. Thread-safe.
class Offloader : public std::enable_shared_from_this<Offloader> {
 public:
  using Duration = std::chrono::steady_clock::duration;

  // Null if the plan must stay where it is.
  static std::shared_ptr<Offloader> For(std::shared_ptr<const Executable> on_cpu);
  Offloader(std::shared_ptr<const Executable> on_cpu, bool has_state)
      : on_cpu_(std::move(on_cpu)), has_state_(has_state) {}

  // The executable on the GPU, or null if a call like this one belongs on the CPU.
  std::shared_ptr<Executable> Route(std::span<const Tensor> inputs);
  // Gives, once, a workspace of that executable which the rehearsals have warmed up.
  std::unique_ptr<Workspace> TakeWorkspace();

  // Whether a call on the CPU is to be timed. Of short ones, most are not.
  bool ShouldTime();
  void RecordCpuCall(std::span<const Tensor> inputs, Duration time);
  // Returns whether the call must be repeated on the CPU, because it failed for the GPU's sake.
  bool RecordGpuCall(std::span<const Tensor> inputs, Duration time, const absl::Status& status);

  // Retires the executable on the GPU, if there is one.
  void Retire();

 private:
  void Conclude(int size_class, Rehearsal& rehearsal);
  // The caller holds the mutex.
  void LeaveGpuIfUnused();

  const std::shared_ptr<const Executable> on_cpu_;
  const bool has_state_;
  std::atomic<bool> has_moved_calls_ = false, is_hopeless_ = false;
  std::atomic<int> untimed_calls_ = 0;

  std::mutex mutex_;                     // Guards the rest.
  std::map<int, DeviceChoice> choices_;  // By size class.
  std::shared_ptr<Executable> on_gpu_;
  Rehearsal::Setup setup_;  // Empty while a rehearsal has it.
  std::weak_ptr<Rehearsal> rehearsal_;
};

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_OFFLOADER_H_

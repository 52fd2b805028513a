#ifndef RUNNEL_COMMON_RUNTIME_SESSION_OFFLOADER_H_
#define RUNNEL_COMMON_RUNTIME_SESSION_OFFLOADER_H_

#include <atomic>
#include <chrono>
#include <map>
#include <memory>
#include <span>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "common_runtime/placement/device_choice.h"
#include "common_runtime/session/executable.h"
#include "common_runtime/session/rehearsal.h"
#include "common_runtime/session/workspace.h"

namespace runnel {

// Moves one request's calls from the CPU to the GPU if they prove faster there, deciding separately
// for each size of input. No call waits for the GPU to be opened or tried, since that happens in
// the background. The class is thread-safe.
class Offloader : public std::enable_shared_from_this<Offloader> {
 public:
  using Duration = std::chrono::steady_clock::duration;

  // Returns null if the plan must stay on the CPU.
  static std::shared_ptr<Offloader> For(std::shared_ptr<const Executable> on_cpu);
  Offloader(std::shared_ptr<const Executable> on_cpu, bool has_state)
      : on_cpu_(std::move(on_cpu)), has_state_(has_state) {}

  // Returns the GPU's executable, or null if a call like this one belongs on the CPU.
  std::shared_ptr<Executable> Route(std::span<const Tensor> inputs);
  // Hands over the GPU workspace that the rehearsals have warmed up. Later calls get null.
  std::unique_ptr<Workspace> TakeWorkspace();

  // Returns whether to time the next call on the CPU. Most short calls are not timed, since reading
  // the clock would slow them.
  bool ShouldTime();
  void RecordCpuCall(std::span<const Tensor> inputs, Duration time);
  // Returns whether the call must be repeated on the CPU, because the GPU caused its failure.
  bool RecordGpuCall(std::span<const Tensor> inputs, Duration time, const absl::Status& status);

  // Retires the executable on the GPU, if there is one.
  void Retire();

 private:
  void Conclude(int size_class, Rehearsal& rehearsal);
  void LeaveGpuIfUnused() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const std::shared_ptr<const Executable> on_cpu_;
  const bool has_state_;
  std::atomic<bool> has_moved_calls_ = false, is_hopeless_ = false;
  std::atomic<int> untimed_calls_ = 0;

  absl::Mutex mutex_;
  // Each size class of input has its own choice.
  std::map<int, DeviceChoice> choices_ ABSL_GUARDED_BY(mutex_);
  std::shared_ptr<Executable> on_gpu_ ABSL_GUARDED_BY(mutex_);
  // The setup is empty while a rehearsal is using it.
  Rehearsal::Setup setup_ ABSL_GUARDED_BY(mutex_);
  std::weak_ptr<Rehearsal> rehearsal_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_SESSION_OFFLOADER_H_

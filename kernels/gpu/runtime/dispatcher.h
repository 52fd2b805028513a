#ifndef RUNNEL_KERNELS_GPU_RUNTIME_DISPATCHER_H_
#define RUNNEL_KERNELS_GPU_RUNTIME_DISPATCHER_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "framework/execution/run_context.h"
#include "kernels/gpu/runtime/commands.h"
#include "kernels/gpu/runtime/platform.h"
#include "kernels/gpu/runtime/replay_cache.h"

namespace runnel::gpu {

// Hands batches of commands to a queue, and waits for them under a run's limits. A batch that comes
// again, or that has a Guard, is recorded and replayed. If the driver fails to record it, its
// commands are issued one by one, and the host decides its Guards.
class Dispatcher {
 public:
  // `words` are two of the queue's staging memory.
  Dispatcher(Queue& queue, int64_t* words) : queue_(queue), words_(words) {}

  void BeginRun(const RunLimits& limits) { limits_ = &limits; }
  const int64_t* stop_flag() const { return &words_[kStopFlag]; }
  // `outcome` is a word of device memory, and may be null if the batch has no Guard.
  absl::Status Submit(const CommandList& commands, int64_t* outcome);
  absl::Status Wait();
  void EndRun();

 private:
  enum Word : uint8_t { kStopFlag, kOutcome };

  absl::Status WaitForLoops();
  absl::Status Issue(const CommandList& commands, int begin, int end, int64_t* outcome);
  absl::StatusOr<bool> Holds(const GuardTest& test, int64_t* outcome);

  Queue& queue_;
  int64_t* const words_;
  const RunLimits* limits_ = nullptr;
  ReplayCache recordings_;
  int failures_in_a_row_ = 0;
  bool may_be_looping_ = false;
};

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_RUNTIME_DISPATCHER_H_

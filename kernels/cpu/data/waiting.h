#ifndef RUNNEL_KERNELS_CPU_DATA_WAITING_H_
#define RUNNEL_KERNELS_CPU_DATA_WAITING_H_

#include <thread>

#include "absl/base/thread_annotations.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/synchronization/mutex.h"
#include "framework/execution/run_context.h"

namespace runnel {

// Waits until `condition` holds, or the run must stop.
absl::Status AwaitWithin(const RunLimits& limits, absl::Mutex& mutex,
                         const absl::Condition& condition) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex);

// Lets one run at a time use a resource. Unlike with a mutex, a run that waits for its turn can
// time out or be cancelled, since the run before it may take any time.
class Turnstile {
 public:
  absl::Status Pass(const RunLimits& limits, absl::FunctionRef<absl::Status()> work);

 private:
  absl::Mutex mutex_;
  std::thread::id holder_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_DATA_WAITING_H_

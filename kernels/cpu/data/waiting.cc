#include "kernels/cpu/data/waiting.h"

#include "absl/cleanup/cleanup.h"
#include "absl/time/time.h"
#include "framework/base/errors.h"

namespace runnel {

absl::Status AwaitWithin(const RunLimits& limits, absl::Mutex& mutex,
                         const absl::Condition& condition) {
  // Nothing signals a run's cancellation, so a wait looks at it now and then.
  const absl::Duration interval = limits.any() ? absl::Milliseconds(5) : absl::InfiniteDuration();
  while (!mutex.AwaitWithTimeout(condition, interval)) RETURN_IF_ERROR(limits.Check());
  return absl::OkStatus();
}

absl::Status Turnstile::Pass(const RunLimits& limits, absl::FunctionRef<absl::Status()> work) {
  {
    const absl::MutexLock lock(mutex_);
    if (holder_ == std::this_thread::get_id())
      return FailedPrecondition("a function of an iterator's dataset uses that same iterator");
    const auto is_free = +[](std::thread::id* holder) { return *holder == std::thread::id(); };
    RETURN_IF_ERROR(AwaitWithin(limits, mutex_, absl::Condition(is_free, &holder_)));
    holder_ = std::this_thread::get_id();
  }
  const absl::Cleanup leave = [this] {
    const absl::MutexLock lock(mutex_);
    holder_ = {};
  };
  return work();
}

}  // namespace runnel

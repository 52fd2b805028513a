#include "api/serving/core/scheduler.h"

#include "absl/synchronization/mutex.h"
#include "framework/base/errors.h"

namespace runnel::serving {

Scheduler::~Scheduler() {
  {
    const absl::MutexLock lock(mutex_);
    is_stopping_ = true;
  }
  has_work_.SignalAll();
  for (std::thread& thread : threads_) thread.join();
}

absl::Status Scheduler::Submit(std::optional<Clock::time_point> deadline,
                               std::function<void()> job) {
  constexpr size_t kMaxQueued = 16384;
  const Clock::time_point now = Clock::now();
  {
    const absl::MutexLock lock(mutex_);
    const auto threads = static_cast<size_t>(options_.threads);
    const size_t jobs = running_ + queue_.size();
    if (jobs >= threads) {
      const size_t ahead = jobs - threads;
      const Clock::duration wait = typical_job_ * static_cast<int64_t>(ahead) / options_.threads;
      // The age of the first in line tells when the average cannot, since no job is ending.
      const bool is_long = wait > options_.max_wait ||
                           (ahead > 0 && now - queue_.front().arrival > 2 * options_.max_wait);
      // Jobs vary, so one needs a margin to be likely to end in time.
      const bool is_in_vain =
          ahead > 0 && deadline.has_value() && now + (wait + typical_job_) * 5 / 4 > *deadline;
      if (ahead >= kMaxQueued || is_in_vain || (is_long && ahead >= options_.sure_places))
        return ResourceExhausted(
            "the server is overloaded, with %d requests waiting; try again later", ahead);
    } else if (jobs >= threads_.size()) {
      threads_.emplace_back([this] { Work(); });
    }
    queue_.push_back({std::move(job), now});
  }
  has_work_.Signal();
  return absl::OkStatus();
}

void Scheduler::Work() {
  const absl::MutexLock lock(mutex_);
  while (true) {
    while (queue_.empty() && !is_stopping_) has_work_.Wait(&mutex_);
    if (queue_.empty()) return;
    std::function<void()> job = std::move(queue_.front().run);
    queue_.pop_front();
    ++running_;
    mutex_.unlock();
    const Clock::time_point start = Clock::now();
    std::exchange(job, nullptr)();
    const Clock::duration time = Clock::now() - start;
    mutex_.lock();
    --running_;
    // One job that ran for minutes must not make the next hundred look slow.
    const Clock::duration counted = std::min(time, 4 * typical_job_ + options_.max_wait);
    typical_job_ += (counted - typical_job_) / 16;
  }
}

}  // namespace runnel::serving

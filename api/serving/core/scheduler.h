#ifndef RUNNEL_API_SERVING_CORE_SCHEDULER_H_
#define RUNNEL_API_SERVING_CORE_SCHEDULER_H_

#include <cstddef>
#include <deque>
#include <functional>
#include <optional>
#include <thread>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/status/status.h"
#include "absl/synchronization/mutex.h"
#include "api/serving/core/model.h"

namespace runnel::serving {

// The threads that run requests, in the order of their arrival. It refuses a request that would
// wait long, so that under overload the work that is done is work that a client still wants.
class Scheduler {
 public:
  struct Options {
    int threads = 1;  // Each starts when it is first needed.
    // A job is refused if it would wait longer than this, but for the first `sure_places` in line.
    Clock::duration max_wait = std::chrono::seconds(1);
    size_t sure_places = 0;
  };

  explicit Scheduler(const Options& options) : options_(options) {}
  // Runs the jobs that are left.
  ~Scheduler();

  // Thread-safe. Gives RESOURCE_EXHAUSTED, and drops the job, if it would wait too long or beyond
  // `deadline`.
  absl::Status Submit(std::optional<Clock::time_point> deadline, std::function<void()> job);

 private:
  struct Job {
    std::function<void()> run;
    Clock::time_point arrival;
  };

  void Work();

  const Options options_;
  absl::Mutex mutex_;
  absl::CondVar has_work_;
  std::deque<Job> queue_ ABSL_GUARDED_BY(mutex_);
  std::vector<std::thread> threads_ ABSL_GUARDED_BY(mutex_);
  size_t running_ ABSL_GUARDED_BY(mutex_) = 0;
  Clock::duration typical_job_ ABSL_GUARDED_BY(mutex_){0};  // A moving average.
  bool is_stopping_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace runnel::serving

#endif  // RUNNEL_API_SERVING_CORE_SCHEDULER_H_

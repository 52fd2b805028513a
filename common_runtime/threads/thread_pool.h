#ifndef RUNNEL_COMMON_RUNTIME_THREADS_THREAD_POOL_H_
#define RUNNEL_COMMON_RUNTIME_THREADS_THREAD_POOL_H_

#include <sched.h>
#include <sys/types.h>

#include <atomic>
#include <memory>

#include "framework/base/parallel.h"

namespace runnel {

// A fork-join pool with microsecond latency. The caller takes part, and does the work alone when
// the pool is busy. Threads start on first need, spin briefly after a job and then sleep, and
// start anew in a child of fork. A pool of size one never makes a thread. Tasks have the caller's
// budget, and the first exception from one goes to the caller.
class ThreadPool final : public Workers {
 public:
  static constexpr int kMaxSize = 1024;

  // Counts one of the host program's threads as busy for as long as it is inside a run. When such
  // threads keep the CPUs busy themselves, every pool leaves the work to its caller.
  class Caller {
   public:
    Caller();
    Caller(const Caller&) = delete;
    Caller& operator=(const Caller&) = delete;
    ~Caller();
  };

  // Returns the pool that is shared by all callers who ask for this size and have the same CPU
  // affinity. A size of 0 means one thread for each CPU that the process may use.
  static std::shared_ptr<ThreadPool> Shared(int size);

  // The threads will have the CPUs of the thread that makes the pool, as TensorFlow's do, and not
  // those of whichever is the first to run work on it.
  explicit ThreadPool(int size);
  ~ThreadPool() override;

  int size() const override { return size_; }
  void Run(int64_t count, absl::FunctionRef<void(int64_t, int)> task) override;

 private:
  class Crew;

  Crew& CurrentCrew();

  const int size_;
  const pid_t process_;
  const cpu_set_t cpus_;
  std::atomic<Crew*> crew_ = nullptr;
};

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_THREADS_THREAD_POOL_H_

#include "common_runtime/background/background.h"

#include <pthread.h>

#include <csignal>
#include <deque>
#include <exception>
#include <utility>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "common_runtime/background/process_guard.h"

namespace runnel {
namespace {

using Job = std::function<bool()>;

// The jobs of the background thread. Every use of the queue is inside RunGuarded, so a fork finds
// it unlocked and between two steps.
class Queue {
 public:
  static Queue& Get() {
    static Queue* const queue = [] {
      pthread_atfork(nullptr, nullptr, [] { Get().ResetInChild(); });
      return new Queue;
    }();
    return *queue;
  }

  void Add(Job job) {
    const absl::MutexLock lock(mutex_);
    if (has_thread_ || (has_thread_ = StartThread())) jobs_.push_back(std::move(job));
  }

 private:
  static bool StartThread() {
    // The host's signal handlers must run on its own threads.
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&attributes, size_t{16} << 20);
    pthread_t thread = 0;
    const auto serve = [](void* /*unused*/) -> void* {
      pthread_setname_np(pthread_self(), "runnel-compile");
      for (bool has_more = true; has_more && RunGuarded([&] { has_more = Get().RunStep(); });) {
      }
      return nullptr;
    };
    const bool has_started = pthread_create(&thread, &attributes, serve, nullptr) == 0;
    pthread_attr_destroy(&attributes);
    pthread_sigmask(SIG_SETMASK, &previous, nullptr);
    return has_started;
  }

  // Returns false if there is no job left, and the thread must end.
  bool RunStep() {
    absl::ReleasableMutexLock lock(mutex_);
    has_thread_ = !jobs_.empty();
    if (!has_thread_) return false;
    Job job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.Release();
    try {
      if (job()) Add(std::move(job));
    } catch (const std::exception&) {
      // The job is dropped. Jobs only make runs faster, so the executor carries on without its
      // result.
    }
    return true;
  }

  // The child of a fork has only one thread, so this needs no lock.
  void ResetInChild() ABSL_NO_THREAD_SAFETY_ANALYSIS {
    has_thread_ = false;
    jobs_.clear();
  }

  absl::Mutex mutex_;
  std::deque<Job> jobs_ ABSL_GUARDED_BY(mutex_);
  bool has_thread_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace

void RunInBackground(std::function<bool()> step) {
  RunGuarded([&] { Queue::Get().Add(std::move(step)); });
}

}  // namespace runnel

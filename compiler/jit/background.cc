#include "compiler/jit/background.h"

#include <pthread.h>

#include <csignal>
#include <cstdlib>
#include <deque>
#include <exception>
#include <mutex>
#include <utility>

namespace runnel::jit {
namespace {

thread_local bool is_compiler_thread = false;

class Queue {
 public:
  static Queue& Get() {
    static Queue* const queue = [] {
      std::atexit([] { Get().Close(); });
      pthread_atfork([] { Get().Pause(); }, [] { Get().Resume(); }, [] { Get().ResumeInChild(); });
      return new Queue;
    }();
    return *queue;
  }

  void Add(std::shared_ptr<std::function<void()>> job) {
    const std::lock_guard lock(mutex_);
    if (is_closed_ || (!has_thread_ && !(has_thread_ = StartThread()))) return;
    jobs_.push_back(std::move(job));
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
      is_compiler_thread = true;
      pthread_setname_np(pthread_self(), "runnel-compile");
      while (Get().RunNext()) {
      }
      return nullptr;
    };
    const bool has_started = pthread_create(&thread, &attributes, serve, nullptr) == 0;
    pthread_attr_destroy(&attributes);
    pthread_sigmask(SIG_SETMASK, &previous, nullptr);
    return has_started;
  }

  bool RunNext() {
    std::unique_lock turn(turn_);
    const std::lock_guard working(working_);
    turn.unlock();
    std::unique_lock lock(mutex_);
    has_thread_ = !jobs_.empty() && !is_closed_;
    if (!has_thread_) return false;
    const std::shared_ptr<std::function<void()>> job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    try {
      (*job)();
    } catch (const std::exception&) {
      // The executor goes on without the code.
    }
    return true;
  }

  void Pause() { turn_.lock(), working_.lock(), mutex_.lock(); }
  void Resume() { mutex_.unlock(), working_.unlock(), turn_.unlock(); }

  void ResumeInChild() {
    has_thread_ = false;
    jobs_.clear();
    Resume();
  }

  void Close() {
    Pause();
    is_closed_ = true;
    Resume();
  }

  std::mutex turn_;     // Lets a waiter in before the next job.
  std::mutex working_;  // Held during a job.
  std::mutex mutex_;    // Guards the rest.
  std::deque<std::shared_ptr<std::function<void()>>> jobs_;
  bool has_thread_ = false, is_closed_ = false;
};

}  // namespace

std::weak_ptr<void> RunInBackground(std::function<void()> job) {
  const auto shared = std::make_shared<std::function<void()>>(std::move(job));
  Queue::Get().Add(shared);
  return shared;
}

// LLVM makes many statics as it first needs them. Their destructors would run at exit before the
// handler above, which is older, and so under a job that still uses them. They are left
// undestroyed.
extern "C" int __real___cxa_atexit(void (*destroy)(void*), void* object, void* library);
extern "C" int __wrap___cxa_atexit(void (*destroy)(void*), void* object, void* library) {
  return is_compiler_thread ? 0 : __real___cxa_atexit(destroy, object, library);
}

}  // namespace runnel::jit

#include "compiler/jit/process_guard.h"

#include <pthread.h>

#include <atomic>
#include <chrono>
#include <cstdlib>
#include <mutex>
#include <thread>

namespace runnel::jit {
namespace {

thread_local bool is_guarded = false;

class Gate {
 public:
  static Gate& Get() {
    static Gate* const gate = [] {
      std::atexit([] { Get().Close(); });
      pthread_atfork([] { Get().Pause(); }, [] { Get().Resume(); }, [] { Get().Resume(); });
      return new Gate;
    }();
    return *gate;
  }

  bool Enter() {
    const std::lock_guard lock(entrance_);
    if (!is_closed_) ++inside_;
    return !is_closed_;
  }

  void Leave() { --inside_; }

 private:
  // This polls, since the child of a fork could not use a condition variable that had waiters.
  void Pause() {
    entrance_.lock();
    while (inside_ > (is_guarded ? 1 : 0))
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }

  void Resume() { entrance_.unlock(); }

  void Close() {
    Pause();
    is_closed_ = true;
    Resume();
  }

  std::mutex entrance_;  // Guards `is_closed_`, and each increment of `inside_`.
  bool is_closed_ = false;
  std::atomic<int> inside_ = 0;
};

}  // namespace

bool RunGuarded(absl::FunctionRef<void()> work) {
  if (is_guarded) {
    work();
    return true;
  }
  if (!Gate::Get().Enter()) return false;
  struct Stay {
    Stay() { is_guarded = true; }
    ~Stay() {
      is_guarded = false;
      Gate::Get().Leave();
    }
  };
  const Stay stay;
  work();
  return true;
}

// LLVM makes many statics as it first needs them. Their destructors would run at exit before the
// gate's handler, which is older, and so under work that still uses them. They are left
// undestroyed.
extern "C" int __real___cxa_atexit(void (*destroy)(void*), void* object, void* library);
extern "C" int __wrap___cxa_atexit(void (*destroy)(void*), void* object, void* library) {
  return is_guarded ? 0 : __real___cxa_atexit(destroy, object, library);
}

}  // namespace runnel::jit

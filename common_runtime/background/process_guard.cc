#include "common_runtime/background/process_guard.h"

#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstdlib>
#include <mutex>
#include <thread>

namespace runnel {
namespace {

thread_local bool is_guarded = false;
std::atomic<bool> is_wanted = false, has_gate = false;

class Gate {
 public:
  static Gate& Get() {
    static Gate* const gate = [] {
      std::atexit([] { Get().Close(); });
      pthread_atfork([] { Get().Pause(); }, [] { Get().Resume(); }, [] { Get().Resume(); });
      has_gate = true;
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

  void Close() {
    Pause();
    is_closed_ = true;
    Resume();
  }

 private:
  // This polls, since the child of a fork could not use a condition variable that had waiters.
  void Pause() {
    entrance_.lock();
    is_wanted = true;
    while (inside_ > (is_guarded ? 1 : 0))
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }

  void Resume() {
    is_wanted = false;
    entrance_.unlock();
  }

  std::mutex entrance_;  // Guards `is_closed_`, and each increment of `inside_`.
  bool is_closed_ = false;
  std::atomic<int> inside_ = 0;
};

// A library that is loaded later, such as cuBLAS, destroys its statics before the gate's handler
// runs. The main thread's own variables are destroyed before all of those.
[[gnu::constructor]] void CloseGateAsMainThreadExits() {
  struct Sentinel {
    ~Sentinel() {
      if (has_gate) Gate::Get().Close();
    }
  };
  if (syscall(SYS_gettid) == getpid()) [[maybe_unused]]
    thread_local const Sentinel sentinel;
}

}  // namespace

const std::atomic<bool>& GuardIsWanted() { return is_wanted; }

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

}  // namespace runnel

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

// Counts the threads that are inside RunGuarded, and keeps new ones out during a fork or the exit.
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
  // Locks the entrance and waits for other threads to leave. The wait polls, since the child of a
  // fork could not use a condition variable that had waiters.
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

  // This lock guards `is_closed_` and each increment of `inside_`. It is not an absl::Mutex because
  // it is held across a fork, and Abseil would hand it to a waiting thread that the child does not
  // have.
  std::mutex entrance_;
  bool is_closed_ = false;
  std::atomic<int> inside_ = 0;
};

// A library that is loaded later, such as cuBLAS, destroys its statics before the gate's exit
// handler runs. The main thread's thread-local variables are destroyed before any static, so one of
// them closes the gate in time.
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

// LLVM makes many statics on first use. Their destructors would run at exit before the gate's older
// handler, while guarded work still uses them. This wrapper therefore registers no destructor for a
// static that guarded work makes.
extern "C" int __real___cxa_atexit(void (*destroy)(void*), void* object, void* library);
extern "C" int __wrap___cxa_atexit(void (*destroy)(void*), void* object, void* library) {
  return is_guarded ? 0 : __real___cxa_atexit(destroy, object, library);
}

}  // namespace runnel

#include "common_runtime/threads/thread_pool.h"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <exception>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "common_runtime/threads/machine.h"
#include "framework/memory/budget.h"
#include "framework/platform/float_mode.h"
#include "framework/platform/spin.h"

namespace runnel {
namespace {

// Workers spin long enough to span the serial stretches within a run, but not so long that they
// take CPU time from the host program between runs.
constexpr std::chrono::microseconds kSpinTime{200};

// This count advances in the child of each fork, whose copies of the pools have lost their threads.
std::atomic<int> forks = 0;

std::atomic<int> callers = 0;

// The most CPUs that any thread has had when it made a pool. A run's own thread may be pinned.
std::atomic<int> most_cpus = 1;

// Returns the CPU affinity of a thread, where 0 is the caller. The set is empty if the system
// cannot say.
cpu_set_t CpusOf(pid_t thread) {
  cpu_set_t cpus;
  if (sched_getaffinity(thread, sizeof(cpus), &cpus) != 0) CPU_ZERO(&cpus);
  return cpus;
}

bool CallersFillTheCpus() {
  const int count = callers.load(std::memory_order_relaxed);
  return count > 1 && 2 * count > most_cpus.load(std::memory_order_relaxed);
}

// Returns whether `done` came true within kSpinTime.
template <typename Predicate>
bool Spin(Predicate done) {
  if (done()) return true;
  const auto deadline = std::chrono::steady_clock::now() + kSpinTime;
  do {
    for (int i = 0; i < 64; ++i) {
      if (done()) return true;
      PauseInSpin();
    }
  } while (std::chrono::steady_clock::now() < deadline);
  return false;
}

}  // namespace

// The threads of a pool in one process, and the job that they are on.
class ThreadPool::Crew {
 public:
  Crew(int size, const cpu_set_t& cpus) : cpus_(cpus), shares_(size) { threads_.reserve(size); }
  ~Crew() {
    stopping_ = true;
    Announce();
    for (const pthread_t thread : threads_) pthread_join(thread, nullptr);
  }

  bool survives() const { return forks_at_start_ == forks.load(std::memory_order_relaxed); }

  bool TryRun(int64_t count, absl::FunctionRef<void(int64_t, int)> task) {
    if (busy_.exchange(true, std::memory_order_acquire)) return false;
    if (!std::exchange(started_, true)) StartThreads();
    task_ = &task;
    budget_ = Budget::Current();
    const auto size = std::ssize(shares_);
    for (int64_t i = 0; i < size; ++i) {
      shares_[i].next.store((count * i + size - 1) / size, std::memory_order_relaxed);
      shares_[i].end = (count * (i + 1) + size - 1) / size;
    }
    door_.store(kOpen, std::memory_order_release);
    Announce();
    Work(0);
    // All tasks are claimed, so close the job and wait only for the workers that have already
    // joined it.
    door_.fetch_and(~kOpen, std::memory_order_acq_rel);
    while (!Spin([&] { return door_.load(std::memory_order_acquire) == 0; })) sched_yield();
    std::exception_ptr thrown;
    if (has_thrown_.load(std::memory_order_relaxed)) [[unlikely]] {
      thrown = std::exchange(thrown_, nullptr);
      has_thrown_ = false;
    }
    busy_.store(false, std::memory_order_release);
    if (thrown != nullptr) std::rethrow_exception(thrown);
    return true;
  }

 private:
  static constexpr uint32_t kOpen = 1U << 31;
  static constexpr size_t kCacheLine = 64;

  // The tasks that one thread starts on, and that the others help with when they have run out.
  struct alignas(kCacheLine) Share {
    std::atomic<int64_t> next = 0;
    int64_t end = 0;
  };

  void StartThreads() {
    // The host's signal handlers must run on its own threads.
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    const auto serve = [](void* crew) -> void* {
      static_cast<Crew*>(crew)->Serve();
      return nullptr;
    };
    // If the system refuses a thread, its share falls to the others.
    for (pthread_t thread = 0; threads_.size() + 1 < shares_.size() &&
                               pthread_create(&thread, nullptr, serve, this) == 0;) {
      pthread_setname_np(thread, "runnel");
      // If the process has lost all of these CPUs, this fails, and the thread keeps the caller's.
      pthread_setaffinity_np(thread, sizeof(cpus_), &cpus_);
      threads_.push_back(thread);
    }
    pthread_sigmask(SIG_SETMASK, &previous, nullptr);
  }

  void Announce() {
    jobs_.fetch_add(1);
    if (sleepers_.load() > 0) jobs_.notify_all();
  }

  void Work(int worker) {
    for (size_t i = 0; i < shares_.size(); ++i) {
      Share& share = shares_[(worker + i) % shares_.size()];
      while (share.next.load(std::memory_order_relaxed) < share.end) {
        const int64_t index = share.next.fetch_add(1, std::memory_order_relaxed);
        try {
          if (index < share.end) (*task_)(index, worker);
        } catch (const std::exception&) {
          if (!has_thrown_.exchange(true)) thrown_ = std::current_exception();
        }
      }
    }
  }

  void Serve() {
    const ScopedFloatMode mode;
    const int worker = ++workers_;
    for (uint32_t seen = 0;;) {
      if (!Spin([&] { return jobs_.load(std::memory_order_acquire) != seen; })) {
        ++sleepers_;
        jobs_.wait(seen);
        --sleepers_;
      }
      seen = jobs_.load();
      if (stopping_) return;
      uint32_t door = door_.load(std::memory_order_relaxed);
      while ((door & kOpen) != 0 &&
             !door_.compare_exchange_weak(door, door + 1, std::memory_order_acquire)) {
      }
      if ((door & kOpen) == 0) continue;
      const Budget::Scope budget(budget_);
      Work(worker);
      door_.fetch_sub(1, std::memory_order_release);
    }
  }

  const int forks_at_start_ = forks.load();
  const cpu_set_t cpus_;
  std::vector<Share> shares_;
  std::vector<pthread_t> threads_;
  bool started_ = false;
  std::atomic<int> workers_ = 0;
  std::atomic<bool> stopping_ = false;
  alignas(kCacheLine) std::atomic<bool> busy_ = false;
  alignas(kCacheLine) std::atomic<uint32_t> jobs_ = 0;
  std::atomic<int> sleepers_ = 0;
  // This word holds kOpen while workers may join the job, plus the number that are inside it.
  std::atomic<uint32_t> door_ = 0;
  const absl::FunctionRef<void(int64_t, int)>* task_ = nullptr;
  Budget* budget_ = nullptr;
  std::atomic<bool> has_thrown_ = false;
  std::exception_ptr thrown_;
};

ThreadPool::Caller::Caller() { callers.fetch_add(1, std::memory_order_relaxed); }

// With more callers than CPUs, the operating system's time slices of some milliseconds would make a
// few calls wait for a whole round of them. Yielding after shorter turns spreads the wait evenly.
ThreadPool::Caller::~Caller() {
  constexpr std::chrono::microseconds kTurn{100};
  thread_local std::chrono::steady_clock::time_point turn_began;
  if (callers.load(std::memory_order_relaxed) > most_cpus.load(std::memory_order_relaxed) &&
      std::chrono::steady_clock::now() - turn_began > kTurn) {
    sched_yield();
    turn_began = std::chrono::steady_clock::now();
  }
  callers.fetch_sub(1, std::memory_order_relaxed);
}

std::shared_ptr<ThreadPool> ThreadPool::Shared(int size) {
  struct Registry {
    absl::Mutex mutex;
    std::vector<std::weak_ptr<ThreadPool>> pools ABSL_GUARDED_BY(mutex);
  };
  static auto* const registry = new Registry;
  size = std::min(size > 0 ? size : UsableCpus(), kMaxSize);
  const cpu_set_t cpus = CpusOf(0);
  const absl::MutexLock lock(registry->mutex);
  std::erase_if(registry->pools, [](const auto& pool) { return pool.expired(); });
  for (const std::weak_ptr<ThreadPool>& known : registry->pools) {
    std::shared_ptr<ThreadPool> pool = known.lock();
    if (pool != nullptr && pool->size_ == size && CPU_EQUAL(&pool->cpus_, &cpus)) return pool;
  }
  auto pool = std::make_shared<ThreadPool>(size);
  registry->pools.push_back(pool);
  return pool;
}

ThreadPool::ThreadPool(int size) : size_(size), process_(getpid()), cpus_(CpusOf(0)) {
  const int usable = UsableCpus();
  for (int known = most_cpus; known < usable && !most_cpus.compare_exchange_weak(known, usable);) {
  }
}

ThreadPool::~ThreadPool() {
  const Crew* crew = crew_.load();
  if (crew != nullptr && crew->survives()) delete crew;
}

ThreadPool::Crew& ThreadPool::CurrentCrew() {
  [[maybe_unused]] static const int counting_forks =
      pthread_atfork(nullptr, nullptr, [] { ++forks; });
  Crew* crew = crew_.load(std::memory_order_acquire);
  if (crew != nullptr && crew->survives()) return *crew;
  // A crew from before a fork is abandoned, since its threads cannot be joined. The child may have
  // chosen other CPUs than its parent's, so its new crew takes those of the child's main thread.
  auto fresh = std::make_unique<Crew>(size_, getpid() == process_ ? cpus_ : CpusOf(getpid()));
  return crew_.compare_exchange_strong(crew, fresh.get()) ? *fresh.release() : *crew;
}

void ThreadPool::Run(int64_t count, absl::FunctionRef<void(int64_t, int)> task) {
  if (size_ == 1 || count < 2 || CallersFillTheCpus() || !CurrentCrew().TryRun(count, task))
    Workers::Run(count, task);
}

}  // namespace runnel

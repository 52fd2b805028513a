#include "common_runtime/threads/thread_pool.h"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <latch>
#include <thread>
#include <vector>

#include "framework/memory/budget.h"
#include "gtest/gtest.h"

namespace runnel {
namespace {

int64_t ThreadsInProcess() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
}

bool RunsEachTaskOnce(Workers& workers, int64_t count) {
  std::vector<std::atomic<int>> runs(count), users(workers.size());
  std::atomic<bool> shared_a_worker = false;
  workers.Run(count, [&](int64_t index, int worker) {
    if (++users.at(worker) > 1) shared_a_worker = true;
    ++runs.at(index);
    --users.at(worker);
  });
  return !shared_a_worker && std::ranges::all_of(runs, [](int times) { return times == 1; });
}

// Returns only if the pool runs two tasks at the same time.
void MeetInTwoTasks(ThreadPool& pool) {
  std::latch both(2);
  pool.Run(2, [&](int64_t /*index*/, int /*worker*/) { both.arrive_and_wait(); });
}

TEST(ThreadPoolTest, ItsThreadsDoNotTakeTheCpusOfAPinnedCaller) {
  const auto own_cpus = [] {
    cpu_set_t cpus;
    EXPECT_EQ(sched_getaffinity(0, sizeof(cpus), &cpus), 0);
    return CPU_COUNT(&cpus);
  };
  if (own_cpus() < 2) GTEST_SKIP() << "Pinning changes nothing on one CPU.";
  const std::shared_ptr<ThreadPool> pool = ThreadPool::Shared(2);
  int worker_cpus = 0;
  std::jthread([&] {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    ASSERT_EQ(sched_setaffinity(0, sizeof(one), &one), 0);
    EXPECT_NE(ThreadPool::Shared(2), pool);
    std::latch both(2);
    pool->Run(2, [&](int64_t /*index*/, int worker) {
      if (worker > 0) worker_cpus = own_cpus();
      both.arrive_and_wait();
    });
  }).join();
  EXPECT_EQ(worker_cpus, own_cpus());
}

TEST(ThreadPoolTest, MakesNoThreadUntilItNeedsOneAndNoneForASizeOfOne) {
  const int64_t before = ThreadsInProcess();
  ThreadPool single(1), wide(3);
  EXPECT_TRUE(RunsEachTaskOnce(single, 100));
  EXPECT_TRUE(RunsEachTaskOnce(wide, 1));
  EXPECT_LE(ThreadsInProcess(), before);
}

TEST(ThreadPoolTest, RunsEachTaskOnce) {
  for (const int size : {2, 5}) {
    ThreadPool pool(size);
    for (int64_t count = 0; count < 200; ++count)
      ASSERT_TRUE(RunsEachTaskOnce(pool, count)) << count;
  }
}

TEST(ThreadPoolTest, ATaskMayUseThePoolItself) {
  ThreadPool pool(3);
  std::atomic<int> sound = 0;
  pool.Run(8,
           [&](int64_t /*index*/, int /*worker*/) { sound += RunsEachTaskOnce(pool, 8) ? 1 : 0; });
  EXPECT_EQ(sound, 8);
}

TEST(ThreadPoolTest, ACallerWorksAloneWhileThePoolIsBusy) {
  ThreadPool pool(2);
  std::latch started(2), released(1);
  const std::jthread holder([&] {
    pool.Run(2, [&](int64_t /*index*/, int /*worker*/) {
      started.count_down();
      released.wait();
    });
  });
  started.wait();
  std::vector<std::thread::id> threads(10);
  pool.Run(10, [&](int64_t index, int /*worker*/) { threads[index] = std::this_thread::get_id(); });
  released.count_down();
  EXPECT_EQ(std::ranges::count(threads, std::this_thread::get_id()), 10);
}

TEST(ThreadPoolTest, AChildOfForkGetsThreadsOfItsOwn) {
#if __has_feature(thread_sanitizer)
  GTEST_SKIP() << "ThreadSanitizer cannot start a thread in a child of fork.";
#endif
  ThreadPool pool(2);
  MeetInTwoTasks(pool);
  const pid_t child = fork();
  if (child == 0) {
    MeetInTwoTasks(pool);
    _exit(RunsEachTaskOnce(pool, 100) ? 0 : 1);
  }
  int status = -1;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  EXPECT_EQ(status, 0);
  EXPECT_TRUE(RunsEachTaskOnce(pool, 100));
}

TEST(ThreadPoolTest, AWorkerHasTheCallersBudgetAndGivesItAnyException) {
  ThreadPool pool(2);
  const std::shared_ptr<Budget> budget = Budget::Open(10, 1);
  const Budget::Scope scope(budget.get());
  std::latch both(2);
  const auto task = [&](int64_t /*index*/, int worker) {
    both.arrive_and_wait();
    if (worker == 1 && !Charge().Set(11)) throw std::bad_alloc();
  };
  EXPECT_THROW(pool.Run(2, task), std::bad_alloc);
  MeetInTwoTasks(pool);
}

TEST(ThreadPoolTest, StandsAsideWhileCallersFillTheCpus) {
  ThreadPool pool(2);
  const std::vector<ThreadPool::Caller> callers(std::thread::hardware_concurrency() + 1);
  const int64_t before = ThreadsInProcess();
  EXPECT_TRUE(RunsEachTaskOnce(pool, 100));
  EXPECT_LE(ThreadsInProcess(), before);
}

TEST(ThreadPoolTest, IsSharedBySize) {
  const std::shared_ptr<ThreadPool> pool = ThreadPool::Shared(3);
  EXPECT_EQ(ThreadPool::Shared(3), pool);
  EXPECT_EQ(ThreadPool::Shared(2)->size(), 2);
  EXPECT_GE(ThreadPool::Shared(0)->size(), 1);
}

TEST(ParallelForTest, CoversTheRangeOnceWhateverTheCost) {
  ThreadPool pool(3);
  for (const int64_t count : {0, 1, 2, 7, 1000}) {
    for (const double nanoseconds : {0.0, 10.0, 1e4, 1e30}) {
      std::vector<int> visits(count);
      ParallelFor(pool, count, nanoseconds, [&](int64_t begin, int64_t end) {
        for (int64_t i = begin; i < end; ++i) ++visits.at(i);
      });
      EXPECT_EQ(std::ranges::count(visits, 1), count);
    }
  }
}

}  // namespace

}  // namespace runnel

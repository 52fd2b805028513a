#include "common_runtime/background/background.h"

#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <memory>
#include <thread>

#include "gtest/gtest.h"

namespace runnel {
namespace {

// Starts a job that goes on for as long as the result is held, and waits for its first step.
std::shared_ptr<std::atomic<int>> StartEndlessJob() {
  auto steps = std::make_shared<std::atomic<int>>(0);
  RunInBackground([weak = std::weak_ptr(steps)] {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    const auto alive = weak.lock();
    return alive != nullptr && ++*alive > 0;
  });
  while (*steps == 0) std::this_thread::yield();
  return steps;
}

TEST(BackgroundDeathTest, ExitDoesNotWaitForAJob) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto leave = [] {
    const auto job = StartEndlessJob();
    std::exit(7);
  };
  EXPECT_EXIT(leave(), ::testing::ExitedWithCode(7), "^$");
}

TEST(BackgroundTest, ForkDoesNotWaitForAJobAndLeavesItToTheParent) {
  const auto job = StartEndlessJob();
  const pid_t child = fork();
  const int before = *job;
  if (child == 0) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    _exit(*job == before ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  while (*job == before) std::this_thread::yield();
}

TEST(BackgroundTest, ALongJobDoesNotHoldUpTheNext) {
  const auto first = StartEndlessJob(), second = StartEndlessJob();
  EXPECT_GT(*second, 0);
}

}  // namespace
}  // namespace runnel

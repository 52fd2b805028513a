#include "common_runtime/tracing/trace.h"

#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <optional>
#include <thread>

#include "common_runtime/tracing/span.h"
#include "gtest/gtest.h"

namespace runnel::tracing {
namespace {

std::vector<std::string> Names(const ThreadTrace& thread) {
  std::vector<std::string> names;
  for (const Event& event : thread.events) names.push_back(event.label->name);
  return names;
}

TEST(TraceTest, OwnTimesAddUpToTheOutermostSpan) {
  ASSERT_TRUE(Start().ok());
  {
    const Span run(Kind::kRun, "run");
    Span loop(Kind::kLoop, "loop");
    for (int i = 0; i < 2; ++i) {
      const Span body(Kind::kIteration, "body");
      const Span step(Kind::kStep, std::string("a name that the trace must copy"), "Neg");
    }
    loop.set_iterations(2);
  }
  const Trace trace = Stop().value();
  ASSERT_EQ(trace.threads.size(), 1);
  const ThreadTrace& thread = trace.threads[0];
  ASSERT_EQ(thread.events.size(), 6);
  ASSERT_EQ(thread.labels.size(), 4);
  EXPECT_EQ(thread.events[1].iterations, 2);
  EXPECT_EQ(thread.labels[2].own_time.count(), 0);
  EXPECT_EQ(thread.labels[3].name, "a name that the trace must copy");
  EXPECT_EQ(thread.labels[3].count, 2);
  Clock::duration total = {};
  for (const Label& label : thread.labels) total += label.own_time;
  EXPECT_EQ(total, thread.events[0].end - thread.events[0].start);
}

TEST(TraceTest, OnlyOneIsRecordedAtATime) {
  EXPECT_TRUE(absl::IsFailedPrecondition(Stop().status()));
  ASSERT_TRUE(Start().ok());
  EXPECT_TRUE(absl::IsFailedPrecondition(Start()));
  EXPECT_TRUE(Stop().value().threads.empty());
}

TEST(TraceTest, ASpanBelongsToTheTraceInWhichItBegan) {
  std::optional<Span> before(std::in_place, Kind::kRun, "before"), across;
  ASSERT_TRUE(Start().ok());
  across.emplace(Kind::kRun, "across");
  EXPECT_EQ(Names(Stop().value().threads.at(0)), std::vector<std::string>{"across"});
  ASSERT_TRUE(Start({.covers_runs = false}).ok());
  {
    const Span compile(Kind::kCompile, "compile");
    across.reset();
    before.reset();
    const Span left_out(Kind::kRun, "run");
  }
  EXPECT_EQ(Names(Stop().value().threads.at(0)), std::vector<std::string>{"compile"});
}

TEST(TraceTest, AFullTraceStillCountsStepsAndKeepsCompiles) {
  ASSERT_TRUE(Start({.max_bytes = 1 << 16}).ok());
  for (int i = 0; i < 10'000; ++i) const Span step(Kind::kStep, "step");
  {
    const Span compile(Kind::kCompile, "compile");
  }
  for (int i = 0; i < 10'000; ++i) const Span step(Kind::kStep, std::to_string(i));
  const Trace trace = Stop().value();
  const ThreadTrace& thread = trace.threads.at(0);
  EXPECT_LE(thread.events.size(), 512);
  EXPECT_LE(thread.labels.size(), 128);
  EXPECT_EQ(thread.events.size() + trace.dropped_spans, 20'001);
  EXPECT_EQ(thread.labels[0].count, 10'000);
  EXPECT_EQ(Names(thread).back(), "compile");
}

TEST(TraceTest, SpansNestWhileTracesStartAndStopAroundThem) {
  std::atomic<bool> is_over = false;
  std::vector<std::jthread> threads(3);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      while (!is_over) {
        const Span run(Kind::kRun, "run"), step(Kind::kStep, "step");
        std::this_thread::yield();
      }
    });
  }
  for (int pairs = 0; pairs < 200 && !HasFailure();) {
    EXPECT_TRUE(Start().ok());
    std::this_thread::yield();
    const Trace trace = Stop().value();
    for (const ThreadTrace& thread : trace.threads) {
      for (size_t i = 1; i < thread.events.size(); ++i) {
        const Event &first = thread.events[i - 1], &second = thread.events[i];
        const bool is_inside = second.label->kind == Kind::kStep;
        EXPECT_TRUE(is_inside ? first.start <= second.start && second.end <= first.end
                              : first.end <= second.start);
        pairs += is_inside ? 1 : 0;
      }
    }
  }
  is_over = true;
}

TEST(TraceTest, TheChildOfAForkStartsWithNone) {
  ASSERT_TRUE(Start().ok());
  {
    const Span run(Kind::kRun, "parent");
  }
  const pid_t child = fork();
  if (child == 0) {
    const bool has_started = Start().ok();
    {
      const Span run(Kind::kRun, "child");
    }
    _exit(has_started && Names(Stop().value().threads.at(0)) == std::vector<std::string>{"child"}
              ? 0
              : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  EXPECT_EQ(Names(Stop().value().threads.at(0)), std::vector<std::string>{"parent"});
}

}  // namespace
}  // namespace runnel::tracing

#ifndef RUNNEL_COMMON_RUNTIME_TRACING_TRACE_H_
#define RUNNEL_COMMON_RUNTIME_TRACING_TRACE_H_

#include <chrono>
#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "common_runtime/tracing/span.h"

// Records the spans of all the process's threads and sessions. A trace only watches: unlike a
// Tracer, it sends no run to the executor that would have been compiled.
namespace runnel::tracing {

using Clock = std::chrono::steady_clock;

// The name that a set of spans share, with their totals. The totals count dropped spans too.
struct Label {
  Kind kind;
  std::string name, detail;
  int64_t count = 0;
  // Own time leaves out nested spans. The time of a condition or a body counts for its loop
  // instead.
  Clock::duration own_time = {};
};

// One recorded span.
struct Event {
  const Label* label;
  Clock::time_point start, end;
  // Only a compiled loop that has ended has a count.
  int64_t iterations = -1;
};

// The spans of one thread. The struct cannot be copied, since its events point to its labels.
struct ThreadTrace {
  ThreadTrace() = default;
  ThreadTrace(ThreadTrace&&) noexcept = default;
  ThreadTrace& operator=(ThreadTrace&&) noexcept = default;

  int64_t id = 0;
  std::string name;
  std::deque<Label> labels;
  // The events are in the order in which they began.
  std::deque<Event> events;
};

struct Trace {
  Clock::time_point start;
  std::vector<ThreadTrace> threads;
  int64_t dropped_spans = 0;
};

struct Options {
  // A trace that does not cover runs has only loads, planning and compiles.
  bool covers_runs = true;
  // Each of the executor's steps waits for the GPU, which gives its true time but slows the run.
  bool waits_for_gpu = false;
  // Spans of runs are dropped once they would take about this much as JSON. The labels and the
  // other spans have a quarter as much again, so that a full trace still shows a compile.
  int64_t max_bytes = 48 << 20;
};

// Start and Stop are thread-safe. Start fails with FAILED_PRECONDITION if a trace is already being
// recorded, and Stop if none is. Spans that are still open end with the trace. The child of a fork
// starts with no trace.
absl::Status Start(const Options& options = {});
absl::StatusOr<Trace> Stop();

}  // namespace runnel::tracing

#endif  // RUNNEL_COMMON_RUNTIME_TRACING_TRACE_H_

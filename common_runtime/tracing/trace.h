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

// What the spans of one name have in common, with their totals. Those count dropped spans too.
struct Label {
  Kind kind;
  std::string name, detail;
  int64_t count = 0;
  // The time that is in no span inside. A condition's or a body's counts for its loop instead.
  Clock::duration own_time = {};
};

struct Event {
  const Label* label;
  Clock::time_point start, end;
  int64_t iterations = -1;  // Of a compiled loop that has ended.
};

// It cannot be copied, since its events point to its labels.
struct ThreadTrace {
  ThreadTrace() = default;
  ThreadTrace(ThreadTrace&&) noexcept = default;
  ThreadTrace& operator=(ThreadTrace&&) noexcept = default;

  int64_t id = 0;
  std::string name;
  std::deque<Label> labels;
  std::deque<Event> events;  // In the order in which they began.
};

struct Trace {
  Clock::time_point start;
  std::vector<ThreadTrace> threads;
  int64_t dropped_spans = 0;
};

struct Options {
  bool covers_runs = true;  // Otherwise it has only loads, planning and compiles.
  // Each of the executor's steps waits for the GPU, which gives its true time but slows the run.
  bool waits_for_gpu = false;
  // Spans of runs are dropped once they would take about this much as JSON. The labels and the
  // other spans have a quarter as much again, so that a full trace still shows a compile.
  int64_t max_bytes = 48 << 20;
};

// These two are thread-safe. They fail with FAILED_PRECONDITION if a trace is already being
// recorded, or if none is. Spans that are still open end with the trace. The child of a fork starts
// with no trace.
absl::Status Start(const Options& options = {});
absl::StatusOr<Trace> Stop();

}  // namespace runnel::tracing

#endif  // RUNNEL_COMMON_RUNTIME_TRACING_TRACE_H_

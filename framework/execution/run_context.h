#ifndef RUNNEL_FRAMEWORK_EXECUTION_RUN_CONTEXT_H_
#define RUNNEL_FRAMEWORK_EXECUTION_RUN_CONTEXT_H_

#include <atomic>
#include <chrono>
#include <optional>

#include "absl/status/status.h"
#include "framework/base/parallel.h"
#include "framework/execution/buffer_pool.h"

namespace runnel {

struct FileAccess;
class ResourceTable;
class Stream;
class Tracer;
class VariableTable;
class WeightStore;

// RunLimits stop a run from outside, by a deadline or by cancellation.
struct RunLimits {
  bool any() const { return deadline.has_value() || cancelled != nullptr; }
  // Returns DEADLINE_EXCEEDED or CANCELLED once the run must stop.
  absl::Status Check() const;

  std::optional<std::chrono::steady_clock::time_point> deadline = {};
  const std::atomic<bool>* cancelled = nullptr;  // Any thread may set the flag.
};

// Returns the time `timeout` from now. A timeout is capped at a century, which the clock can still
// represent.
std::chrono::steady_clock::time_point DeadlineAfter(std::chrono::milliseconds timeout);

inline constexpr int kDefaultMaxCallDepth = 256;

// A RunContext holds what the steps of one run share. One thread uses it at a time.
struct RunContext {
  BufferPool* buffers = nullptr;
  Workers* workers = nullptr;
  VariableTable* variables = nullptr;
  ResourceTable* resources = nullptr;
  const FileAccess* files = nullptr;
  Stream* stream = nullptr;  // The stream is null unless the session has an accelerator.
  WeightStore* weights = nullptr;
  RunLimits limits = {};
  Tracer* tracer = nullptr;
  int call_depth = 0;
  int max_call_depth = kDefaultMaxCallDepth;
  // When this is set, no timing may decide how a result is computed.
  bool is_deterministic = false;
};

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_EXECUTION_RUN_CONTEXT_H_

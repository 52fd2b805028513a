#ifndef RUNNEL_FRAMEWORK_RUN_CONTEXT_H_
#define RUNNEL_FRAMEWORK_RUN_CONTEXT_H_

#include <atomic>
#include <chrono>
#include <optional>

#include "absl/status/status.h"
#include "framework/buffer_pool.h"
#include "framework/parallel.h"

namespace runnel {

struct FileAccess;
class ResourceTable;
class Stream;
class Tracer;
class VariableTable;
class WeightStore;

// What stops a run from outside.
struct RunLimits {
  bool any() const { return deadline.has_value() || cancelled != nullptr; }
  // DEADLINE_EXCEEDED or CANCELLED, once the run must stop.
  absl::Status Check() const;

  std::optional<std::chrono::steady_clock::time_point> deadline = {};
  const std::atomic<bool>* cancelled = nullptr;  // Any thread may set it.
};

// A timeout of more than a century counts as a century, which the clock can still represent.
std::chrono::steady_clock::time_point DeadlineAfter(std::chrono::milliseconds timeout);

inline constexpr int kDefaultMaxCallDepth = 256;

// What the steps of one run share. It is used by one thread at a time.
struct RunContext {
  BufferPool* buffers = nullptr;
  Workers* workers = nullptr;
  VariableTable* variables = nullptr;
  ResourceTable* resources = nullptr;
  const FileAccess* files = nullptr;
  Stream* stream = nullptr;  // Null unless the session has an accelerator.
  WeightStore* weights = nullptr;
  RunLimits limits = {};
  Tracer* tracer = nullptr;
  int call_depth = 0;
  int max_call_depth = kDefaultMaxCallDepth;
  bool is_deterministic = false;  // No timing may decide how a result is computed.
};

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_RUN_CONTEXT_H_

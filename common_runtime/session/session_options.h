#ifndef RUNNEL_COMMON_RUNTIME_SESSION_SESSION_OPTIONS_H_
#define RUNNEL_COMMON_RUNTIME_SESSION_SESSION_OPTIONS_H_

#include <chrono>
#include <functional>
#include <memory>

#include "common_runtime/executor/region_compiler.h"
#include "framework/base/file_access.h"
#include "framework/execution/device.h"
#include "framework/execution/resource_table.h"
#include "framework/execution/run_context.h"
#include "framework/execution/variable.h"
#include "framework/memory/budget.h"

namespace runnel {

class CodeCache;

// The devices, the compiler and the limits that a session is made with.
struct SessionOptions {
  const Device* device = nullptr;
  // If `device` has an accelerator, this is the same device without it. The child of a fork runs
  // here, since it cannot use its parent's GPU.
  const Device* host_device = nullptr;
  // If `device` has no accelerator, this function returns the same device with one, or null. The
  // function may be slow, so it is called in the background. Calls move to its device if they prove
  // faster there.
  std::function<const Device*()> find_gpu = nullptr;
  // The session may take this share of the GPU's total memory.
  double gpu_memory_fraction = 1;
  // Zero means one thread for each usable CPU.
  int threads = 0;
  bool optimize = true;
  std::shared_ptr<const RegionCompiler> compiler = nullptr;
  std::shared_ptr<CodeCache> code_cache = nullptr;
  bool is_deterministic = false;
  // The timeout applies to a run that has no deadline of its own. Zero means none.
  std::chrono::milliseconds timeout{0};
  // Zero means all the memory that the process may use.
  size_t max_memory_bytes = 0;
  int max_call_depth = kDefaultMaxCallDepth;
  int max_nesting = kDefaultMaxNesting;
  FileAccess files = {};
  // A session makes its own of each of these that is null. Several sessions may share one that is
  // given.
  std::shared_ptr<VariableTable> variables = nullptr;
  std::shared_ptr<ResourceTable> resources = nullptr;
  std::shared_ptr<Budget> budget = nullptr;
};

// Returns the budget that the options hold, or else a new one with their limits.
std::shared_ptr<Budget> BudgetFor(const SessionOptions& options);

struct RunOptions {
  RunLimits limits = {};
  Tracer* tracer = nullptr;
  // The request will not come again, so its plan is neither optimized nor kept.
  bool once = false;
  // If this is not null, it gets the number of buffers that the run had to allocate.
  int64_t* allocations = nullptr;
};

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_SESSION_SESSION_OPTIONS_H_

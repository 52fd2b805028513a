#ifndef RUNNEL_COMMON_RUNTIME_SESSION_H_
#define RUNNEL_COMMON_RUNTIME_SESSION_H_

#include <atomic>
#include <chrono>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "common_runtime/executor/region_compiler.h"
#include "common_runtime/graph/cut.h"
#include "common_runtime/graph/model_graph.h"
#include "framework/budget.h"
#include "framework/device.h"
#include "framework/file_access.h"
#include "framework/parallel.h"
#include "framework/resident_weights.h"
#include "framework/resource_table.h"
#include "framework/run_context.h"
#include "framework/variable.h"

namespace runnel {

struct SessionOptions {
  const Device* device = nullptr;
  int threads = 0;  // One for each usable CPU.
  bool optimize = true;
  std::shared_ptr<const RegionCompiler> compiler = nullptr;
  bool is_deterministic = false;
  std::chrono::milliseconds timeout{0};  // For a run that has no deadline of its own; 0 is none.
  size_t max_memory_bytes = 0;           // 0 is all that the process may use.
  int max_call_depth = kDefaultMaxCallDepth;
  int max_nesting = kDefaultMaxNesting;
  FileAccess files = {};
  // If these are not null, other sessions may share them.
  std::shared_ptr<VariableTable> variables = nullptr;
  std::shared_ptr<ResourceTable> resources = nullptr;
  std::shared_ptr<Budget> budget = nullptr;
};

// The one that the options hold, or else a new one with their limits.
std::shared_ptr<Budget> BudgetFor(const SessionOptions& options);

struct RunOptions {
  RunLimits limits = {};
  Tracer* tracer = nullptr;
  // The request will not come again, so its plan is neither optimized nor kept.
  bool once = false;
  // If not null, gets the number of buffers that the run had to allocate.
  int64_t* allocations = nullptr;
};

// Runs parts of a graph, and holds the state of its variables. All methods are thread-safe.
class Session {
 public:
  // The least recently used plan goes when there are more.
  static constexpr size_t kMaxPlans = 64;

  Session(std::shared_ptr<const ModelGraph> graph, const SessionOptions& options);
  ~Session();

  // `inputs` go with the request's feeds, and are neither written nor referred to afterwards.
  // `outputs` go with its fetches; each is in host memory that nothing else shares. The limits
  // cover planning too, and the next run of the same request resumes any that they stop.
  absl::Status Run(const Request& request, std::span<const Tensor> inputs,
                   std::span<Tensor> outputs, const RunOptions& given = {});

  // Plans and compiles for a run with inputs like these, but runs nothing. Returns what looks after
  // the plan, or null if no compiler does.
  absl::StatusOr<std::shared_ptr<const ManagedPlan>> Prepare(const Request& request,
                                                             std::span<const Tensor> inputs);

  // Later runs fail. To stop those that have begun, set the flag in their limits.
  void Close();

  const ModelGraph& graph() const { return *graph_; }
  const SessionOptions& options() const { return options_; }
  VariableTable& variables() { return *variables_; }

 private:
  struct Entry;
  struct Workspace;
  struct Lease {
    std::shared_ptr<Entry> entry;
    std::unique_ptr<Workspace> workspace;
  };

  Lease Borrow(const Request& request, std::span<const Tensor> inputs);
  absl::StatusOr<std::shared_ptr<Entry>> BeginPlanning(const Request& request,
                                                       std::span<const Tensor> inputs, bool once);
  absl::StatusOr<Lease> Compile(const Request& request, std::span<const Tensor> inputs,
                                const RunOptions& options);
  absl::Status Execute(Lease& lease, std::span<const Tensor> inputs, std::span<Tensor> outputs,
                       const RunOptions& options);

  const std::shared_ptr<const ModelGraph> graph_;
  const SessionOptions options_;
  const std::shared_ptr<Budget> budget_;
  const std::shared_ptr<Workers> workers_;
  const std::shared_ptr<VariableTable> variables_;
  const std::shared_ptr<ResourceTable> resources_;
  ResidentWeights weights_;
  std::atomic<bool> closed_ = false;
  // Keeps threads that start together from each making the same plan, and guards `paused_`.
  std::timed_mutex compile_mutex_;
  std::vector<std::shared_ptr<Entry>> paused_;  // Those whose planning a run's limits have stopped.
  std::mutex mutex_;                            // Guards the entries, and their idle workspaces.
  std::vector<std::shared_ptr<Entry>> entries_;  // The most recently used first.
};

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_SESSION_H_

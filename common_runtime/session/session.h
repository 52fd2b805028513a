#ifndef RUNNEL_COMMON_RUNTIME_SESSION_SESSION_H_
#define RUNNEL_COMMON_RUNTIME_SESSION_SESSION_H_

#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/synchronization/mutex.h"
#include "common_runtime/graph/cut.h"
#include "common_runtime/graph/model_graph.h"
#include "common_runtime/session/session_options.h"
#include "framework/weights/weight_bytes.h"

namespace runnel {

class Executable;
class IdleWorkspaces;
class Offloader;
class RequestRecord;
class SessionState;
class Workspace;

// A breakdown of the memory that a session holds, in bytes.
struct MemoryUse {
  WeightBytes weights;
  size_t code = 0, idle_buffers = 0;
  // This total is what counts against the session's memory limit.
  size_t charged = 0;
};

// Runs parts of a graph, and holds the state of its variables. A session plans each distinct
// request once and caches the plan. All methods are thread-safe.
class Session {
 public:
  // A session that needs more plans than this evicts the least recently used one.
  static constexpr size_t kMaxPlans = 64;

  Session(std::shared_ptr<const ModelGraph> graph, const SessionOptions& options);
  ~Session();

  // Runs `request`. `inputs` match its feeds, and are neither written nor referred to afterwards.
  // `outputs` match its fetches; each is in host memory that nothing else shares. The limits cover
  // planning too, and the next run of the same request resumes any planning that they stop.
  absl::Status Run(const Request& request, std::span<const Tensor> inputs,
                   std::span<Tensor> outputs, const RunOptions& given = {});

  // Plans and compiles for a run with inputs like these, but runs nothing. Returns the compiler's
  // handle on the plan, or null if no compiler has taken it.
  absl::StatusOr<std::shared_ptr<const ManagedPlan>> Prepare(const Request& request,
                                                             std::span<const Tensor> inputs);

  // Moves the large values of variables into the session's weight store, which holds equal values
  // once and maps them from the code cache. Planning does the same for the variables that it treats
  // as constants.
  void MoveVariablesToStore();

  // Plans the requests that the code cache remembers for this graph, loads their code, and has the
  // cache remember those that come later. Call this after any initializers and before other runs.
  void RestorePlans(const RunLimits& limits);

  MemoryUse memory_use();

  // Makes later runs fail. To stop the runs that have begun, set the flag in their limits.
  void Close();

  const ModelGraph& graph() const;
  const SessionOptions& options() const;
  VariableTable& variables();

 private:
  // One cached request.
  struct Entry {
    std::shared_ptr<Executable> executable;
    // The offloader is null unless the request's calls may move to a GPU.
    std::shared_ptr<Offloader> offloader;
  };
  // What one run borrows from the session's caches.
  struct Lease {
    Entry entry;
    // This executable is set if the offloader has sent the call to the GPU.
    std::shared_ptr<Executable> on_gpu;
    // The workspace is null if none was idle.
    std::unique_ptr<Workspace> workspace;
  };

  const Device& CurrentDevice() const;
  Lease Borrow(const Request& request, std::span<const Tensor> inputs, bool may_offload);
  absl::StatusOr<Lease> MakePlan(const Request& request, std::span<const Tensor> inputs,
                                 const RunOptions& options);
  absl::Status Execute(Lease& lease, std::span<const Tensor> inputs, std::span<Tensor> outputs,
                       const RunOptions& options);
  void Forget(absl::FunctionRef<bool(const Entry&)> is_unwanted)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const std::shared_ptr<SessionState> state_;
  // This lock keeps threads that start together from each making the same plan, and guards
  // `paused_`. It is not an absl::Mutex because a waiting run must give up at its deadline, and
  // Abseil has no timed lock.
  std::timed_mutex planning_;
  // A run's limits have stopped the planning of these executables.
  std::vector<std::shared_ptr<Executable>> paused_;
  // The record is null until RestorePlans has found a code cache.
  std::unique_ptr<const RequestRecord> record_;
  absl::Mutex mutex_;
  // The most recently used entry comes first.
  std::vector<Entry> entries_ ABSL_GUARDED_BY(mutex_);
  const std::unique_ptr<IdleWorkspaces> idle_ ABSL_PT_GUARDED_BY(mutex_);
};

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_SESSION_SESSION_H_

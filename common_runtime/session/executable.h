#ifndef RUNNEL_COMMON_RUNTIME_SESSION_EXECUTABLE_H_
#define RUNNEL_COMMON_RUNTIME_SESSION_EXECUTABLE_H_

#include <atomic>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "common_runtime/graph/cut.h"
#include "common_runtime/session/session_state.h"

namespace runnel {

class Planner;

// One request, planned for one device. Workspaces run it, and it is thread-safe once it is planned.
class Executable {
 public:
  // Makes an executable for inputs of these dtypes, which Advance must then plan. One that runs
  // `once` is neither optimized nor compiled.
  static absl::StatusOr<std::shared_ptr<Executable>> Begin(std::shared_ptr<SessionState> state,
                                                           const Device& device,
                                                           const Request& request,
                                                           std::span<const Tensor> inputs,
                                                           bool once);
  ~Executable();

  // Goes on planning as Planner::Advance does, and offers the finished plan to the session's
  // compiler.
  absl::StatusOr<bool> Advance(const RunLimits& limits);

  bool Serves(const Request& request, std::span<const Tensor> inputs) const;
  // Whether the graph has changed, or a variable that the plan treats as a constant has been
  // written.
  bool is_stale() const {
    return frozen_epoch_ != state_->variables->frozen_epoch() ||
           revision_ != state_->graph->revision();
  }
  Request request() const { return {feeds_, fetches_, targets_}; }
  const std::shared_ptr<SessionState>& state() const { return state_; }
  const Device& device() const { return device_; }
  const Plan& plan() const;
  // Returns the compiler's handle on the plan, or null if no compiler has taken it.
  const std::shared_ptr<const ManagedPlan>& managed() const { return managed_; }

  // Marks the executable as one that no later run will use, so that its workspaces are not kept.
  void Retire() { is_retired_ = true; }
  bool is_retired() const { return is_retired_.load(std::memory_order_relaxed); }

 private:
  Executable(std::shared_ptr<SessionState> state, const Device& device, const Request& request,
             bool once);

  const std::shared_ptr<SessionState> state_;
  const Device& device_;
  const std::vector<Edge> feeds_, fetches_;
  const std::vector<Node*> targets_;
  const bool runs_once_;
  const uint64_t frozen_epoch_, revision_;
  std::vector<DataType> feed_types_;
  std::vector<Shape> declared_shapes_;
  bool trusts_shapes_ = false;
  // A compile in the background shares the planner, to keep the plan alive.
  std::shared_ptr<Planner> planner_;
  std::shared_ptr<const ManagedPlan> managed_;
  std::atomic<bool> is_retired_ = false;
};

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_SESSION_EXECUTABLE_H_

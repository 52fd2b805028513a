#ifndef RUNNEL_COMMON_RUNTIME_SESSION_REHEARSAL_H_
#define RUNNEL_COMMON_RUNTIME_SESSION_REHEARSAL_H_

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "absl/status/status.h"
#include "common_runtime/session/executable.h"
#include "common_runtime/session/workspace.h"

namespace runnel {

// Finds out how long a call would take on the GPU, copies included, by running it there and
// discarding the results. The work comes in short steps, for the background thread: it opens the
// GPU, plans, compiles, warms up, and then times a few calls.
class Rehearsal {
 public:
  using Duration = std::chrono::steady_clock::duration;

  // What a rehearsal makes, and a later one of the same request can start from.
  struct Setup {
    std::shared_ptr<Executable> executable;
    // If the plan has state, these stand in for the session's, and the workspace is bound to them.
    std::unique_ptr<VariableTable> variables;
    std::unique_ptr<ResourceTable> resources;
    std::unique_ptr<Workspace> workspace;
  };

  // `cpu_time` is what the call took on the CPU. `inputs` must be copies that the rehearsal may
  // keep.
  Rehearsal(std::shared_ptr<const Executable> on_cpu, std::vector<Tensor> inputs, Duration cpu_time,
            bool has_state, Setup setup);

  // Returns whether another step must follow.
  bool Advance();

  // The remaining methods are valid once the rehearsal has ended. There is no GPU time if the call
  // failed, or took far too long.
  std::optional<Duration> gpu_time() const { return gpu_time_; }
  Duration cpu_time() const { return cpu_time_; }
  Duration cost() const { return cost_; }
  // Whether there is no GPU, or the plan has no work for one.
  bool is_hopeless() const { return is_hopeless_; }
  Setup TakeSetup() { return std::move(setup_); }

 private:
  // Each stage sets `next_` to the stage that follows, or to null at the end.
  absl::Status OpenGpu();
  absl::Status Plan();
  absl::Status Compile();
  absl::Status WarmUp();
  absl::Status Time();

  absl::Status Call(Duration timeout);

  const std::shared_ptr<const Executable> on_cpu_;
  const std::vector<Tensor> inputs_;
  const Duration cpu_time_;
  const bool has_state_;
  Setup setup_;
  absl::Status (Rehearsal::*next_)();
  std::function<bool()> compile_step_;
  int warm_up_calls_ = 0;
  std::vector<Duration> times_;
  Duration cost_{}, warm_up_time_{};
  std::optional<Duration> gpu_time_;
  bool is_hopeless_ = false;
};

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_SESSION_REHEARSAL_H_

#ifndef RUNNEL_COMMON_RUNTIME_EXECUTOR_FRAME_H_
#define RUNNEL_COMMON_RUNTIME_EXECUTOR_FRAME_H_

#include <map>
#include <span>
#include <vector>

#include "absl/status/status.h"
#include "common_runtime/executor/loop_group.h"
#include "common_runtime/executor/plan.h"
#include "common_runtime/executor/step_frame.h"
#include "framework/execution/kernel.h"

namespace runnel {

// The executor: a frame runs a plan's steps in order, and holds the slots and the per-step state
// for that. One thread uses it at a time. Between calls it holds no tensor but the plan's
// constants.
class Frame final : public FunctionRunner {
 public:
  explicit Frame(const Plan& plan);

  absl::Status Call(RunContext& run, std::span<Tensor> arguments, Arguments use,
                    std::span<Tensor> results) override;

 private:
  absl::Status RunSteps(RunContext& run);
  absl::Status RunWatchedStep(size_t index, RunContext& run);
  absl::Status RunGroup(size_t first, RunContext& run);
  bool IsLive(size_t index);
  absl::Status TakeResults(std::span<Tensor> results);

  const Plan& plan_;
  std::vector<Tensor> slots_;
  std::vector<bool> is_constant_;
  std::vector<StepFrame> steps_;
  // Each step that may be dead records here whether it ran in this call.
  std::vector<bool> live_;
  std::map<size_t, LoopGroup> groups_;
};

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_EXECUTOR_FRAME_H_

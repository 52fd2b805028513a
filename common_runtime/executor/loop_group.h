#ifndef RUNNEL_COMMON_RUNTIME_EXECUTOR_LOOP_GROUP_H_
#define RUNNEL_COMMON_RUNTIME_EXECUTOR_LOOP_GROUP_H_

#include <memory>
#include <span>
#include <vector>

#include "absl/status/status.h"
#include "common_runtime/executor/step_frame.h"
#include "framework/execution/buffer_pool.h"

namespace runnel {

// Runs independent loops, such as the two directions of a recurrent layer. Side by side, each has
// one thread; in turn, each has them all. Which is faster depends on the loops, so it times both.
class LoopGroup {
 public:
  absl::Status Run(std::span<StepFrame* const> steps, RunContext& run);

 private:
  absl::Status RunSideBySide(std::span<StepFrame* const> steps, RunContext& run);

  std::vector<std::unique_ptr<BufferPool>> pools_;
  int64_t runs_ = 0;
  double in_turn_seconds_ = 0;
  double side_by_side_seconds_ = 0;
};

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_EXECUTOR_LOOP_GROUP_H_

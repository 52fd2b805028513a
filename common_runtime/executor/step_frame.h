#ifndef RUNNEL_COMMON_RUNTIME_EXECUTOR_STEP_FRAME_H_
#define RUNNEL_COMMON_RUNTIME_EXECUTOR_STEP_FRAME_H_

#include <memory>
#include <span>
#include <vector>

#include "absl/status/status.h"
#include "common_runtime/executor/plan.h"
#include "framework/execution/kernel.h"

namespace runnel {

// The state of one step within one frame, which is also the context that its kernel sees. The
// result of the shape function is kept until the input shapes, or the values that set shapes,
// change.
class StepFrame final : public KernelContext {
 public:
  // `is_constant` says which slots never change.
  StepFrame(const Step& step, Tensor* slots, const std::vector<bool>& is_constant,
            std::vector<std::unique_ptr<FunctionRunner>> functions);

  absl::Status Run(RunContext& run);
  // Runs the step into output slots that already hold memory of the right shapes, as compiled code
  // needs. If the kernel sets an output itself, that output is copied into the slot's memory.
  absl::Status RunInPlace(RunContext& run);
  const Step& step() const { return *step_; }

 private:
  // An input's shape, and its value if that matters, as the shape function last saw them.
  struct Watch {
    const Tensor* tensor;
    Shape shape;
    bool reads_value;
    std::vector<char> value;
  };
  struct Extent {
    int64_t size;
    size_t bytes;
  };

  bool PlanIsCurrent() const;
  absl::Status Replan();
  absl::Status AllocateOutputs();
  absl::Status ChargeOutputs();

  const Step* step_;
  bool planned_ = false;
  bool has_plain_outputs_ = true;
  std::vector<Watch> watches_;
  // Each output that the executor allocates has an extent.
  std::vector<Extent> extents_;
  // These tensors hold on to the outputs' memory during RunInPlace.
  std::vector<Tensor> rooms_;
  // The first output may take over the memory of one of these inputs.
  std::vector<Tensor*> donors_;
};

// Runs one node that calls no function, without a plan.
absl::StatusOr<std::vector<Tensor>> EvaluateNode(const Node& node, std::span<const Tensor> inputs,
                                                 const Device& device, RunContext& run);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_EXECUTOR_STEP_FRAME_H_

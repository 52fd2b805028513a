#ifndef RUNNEL_COMMON_RUNTIME_EXECUTOR_STEP_FRAME_H_
#define RUNNEL_COMMON_RUNTIME_EXECUTOR_STEP_FRAME_H_

#include <memory>
#include <span>
#include <vector>

#include "absl/status/status.h"
#include "common_runtime/executor/plan.h"
#include "framework/kernel.h"

namespace runnel {

// A step within one frame. It keeps what the shape function said until the shapes, or the values
// that set them, change.
class StepFrame final : public KernelContext {
 public:
  // `is_constant` says which slots never change.
  StepFrame(const Step& step, Tensor* slots, const std::vector<bool>& is_constant,
            std::vector<std::unique_ptr<FunctionRunner>> functions);

  absl::Status Run(RunContext& run);
  // For outputs whose slots already hold memory, of the shapes that they will have. Where the
  // kernel
  // sets an output itself, that is copied there.
  absl::Status RunInPlace(RunContext& run);
  const Step& step() const { return *step_; }

 private:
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
  std::vector<Extent> extents_;  // One for each output that the executor allocates.
  std::vector<Tensor> rooms_;    // During RunInPlace, the outputs' memory.
  std::vector<Tensor*> donors_;  // The inputs whose memory the first output could take.
};

// Runs one node that calls no function, without a plan.
absl::StatusOr<std::vector<Tensor>> EvaluateNode(const Node& node, std::span<const Tensor> inputs,
                                                 const Device& device, RunContext& run);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_EXECUTOR_STEP_FRAME_H_

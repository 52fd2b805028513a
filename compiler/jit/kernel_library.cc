#include "compiler/jit/kernel_library.h"

#include <algorithm>
#include <utility>

#include "common_runtime/executor/frame.h"
#include "common_runtime/executor/step_frame.h"
#include "common_runtime/tracing/span.h"
#include "framework/base/errors.h"

namespace runnel::jit {
namespace {

// Returns the step with its inputs in the first slots, and its outputs in the next.
Step Renumbered(Step step) {
  int slot = 0;
  for (SlotUse& input : step.inputs) input = {slot++, false};
  for (int& output : step.outputs) output = slot++;
  step.releases.clear();
  return step;
}

// A fused call may have to run its definition.
std::vector<std::unique_ptr<FunctionRunner>> FramesOfCallees(const Step& step) {
  std::vector<std::unique_ptr<FunctionRunner>> frames;
  for (const auto& callee : step.callees)
    frames.push_back(std::make_unique<Frame>(*callee->Peek()));
  return frames;
}

absl::Status Reread(const Variable& variable, Tensor& result) {
  ASSIGN_OR_RETURN(const Tensor value, variable.Read(result.dtype()));
  if (value.shape() != result.shape() || !value.host_accessible())
    return absl::AbortedError("another call has changed the shape or the device of a variable");
  CopyElements(value, 0, result, 0, value.size());
  return absl::OkStatus();
}

}  // namespace

struct KernelLibrary::Callee {
  explicit Callee(const Step& original)
      : step(Renumbered(original)),
        slots(step.inputs.size() + step.outputs.size()),
        frame(step, slots.data(), std::vector<bool>(slots.size()), FramesOfCallees(step)) {}

  const Step step;
  std::vector<Tensor> slots;
  StepFrame frame;
};

KernelLibrary::KernelLibrary(std::span<const Step* const> steps, std::map<int, size_t> rereads)
    : rereads_(std::move(rereads)) {
  for (const Step* step : steps) callees_.push_back(std::make_unique<Callee>(*step));
}

KernelLibrary::~KernelLibrary() = default;

absl::Status KernelLibrary::Call(int callee, std::span<Tensor> operands,
                                 std::span<Tensor> results) {
  if (const auto found = rereads_.find(callee); found != rereads_.end())
    return Reread(*variables_[found->second], results[0]);
  const Node& node = *callees_[callee]->step.node;
  const tracing::Span span(tracing::Kind::kLibraryCall, node.name, node.op);
  std::vector<Tensor>& slots = callees_[callee]->slots;
  std::ranges::swap_ranges(operands, slots);
  std::ranges::swap_ranges(results, std::span(slots).subspan(operands.size()));
  absl::Status status = callees_[callee]->frame.RunInPlace(*run_);
  std::ranges::swap_ranges(operands, slots);
  std::ranges::swap_ranges(results, std::span(slots).subspan(operands.size()));
  return status;
}

}  // namespace runnel::jit

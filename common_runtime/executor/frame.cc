#include "common_runtime/executor/frame.h"

#include <algorithm>
#include <memory>

#include "common_runtime/executor/tracer.h"
#include "common_runtime/threads/machine.h"
#include "common_runtime/tracing/span.h"
#include "framework/base/errors.h"
#include "framework/execution/stream.h"

namespace runnel {
namespace {

// Makes the callee's frame when it is first called.
class DeferredFrame final : public FunctionRunner {
 public:
  explicit DeferredFrame(const PlanSource& source)
      : source_(source), keeps_frame_(source.keeps_frame()) {}

  absl::Status Call(RunContext& run, std::span<Tensor> arguments, Arguments use,
                    std::span<Tensor> results) override {
    if (frame_ == nullptr) frame_ = source_.NewRunner();
    if (frame_ == nullptr) {
      ASSIGN_OR_RETURN(const Plan* plan, source_.Get());
      frame_ = std::make_unique<Frame>(*plan);
    }
    absl::Status status = frame_->Call(run, arguments, use, results);
    if (!keeps_frame_) frame_.reset();
    return status;
  }

 private:
  const PlanSource& source_;
  const bool keeps_frame_;
  std::unique_ptr<FunctionRunner> frame_;
};

absl::Status CheckDepth(const RunContext& run, const Region& callee) {
  // Shallow calls skip the check of the stack, for speed. A deep call must leave room to plan and
  // compile its callee.
  constexpr int kShallow = 16;
  constexpr size_t kStackReserve = size_t{128} << 10;
  if (run.call_depth >= run.max_call_depth) [[unlikely]] {
    return ResourceExhausted(
        "function '%s' is called more than %d deep, which is all that RUNNEL_MAX_CALL_DEPTH allows",
        callee.name, run.max_call_depth);
  }
  if (run.call_depth >= kShallow && StackLeft() < kStackReserve) [[unlikely]] {
    return ResourceExhausted(
        "function '%s' is called %d deep, and the thread's stack is nearly full; call from a "
        "thread with a larger one",
        callee.name, run.call_depth);
  }
  return absl::OkStatus();
}

// A quick test that spares most steps the call of RunLimits::Check. Most runs have a flag that may
// cancel them, and small steps cannot afford a call to read it.
bool MayHaveToStop(const RunLimits& limits) {
  return limits.deadline.has_value() ||
         (limits.cancelled != nullptr && limits.cancelled->load(std::memory_order_relaxed));
}

// Names the step in an error. Deep recursion keeps only the innermost names.
absl::Status InStep(const absl::Status& status, const Step& step) {
  constexpr size_t kLongMessage = 1000;
  return !step.callees.empty() && status.message().size() > kLongMessage
             ? status
             : WithContext(status, step.node->Describe());
}

}  // namespace

Frame::Frame(const Plan& plan)
    : plan_(plan), slots_(plan.num_slots), is_constant_(plan.num_slots), live_(plan.steps.size()) {
  for (const auto& [slot, value, weight] : plan.constants) {
    slots_[slot] = value;
    is_constant_[slot] = true;
  }
  steps_.reserve(plan.steps.size());
  for (const Step& step : plan.steps) {
    std::vector<std::unique_ptr<FunctionRunner>> functions;
    for (const auto& callee : step.callees)
      functions.push_back(std::make_unique<DeferredFrame>(*callee));
    steps_.emplace_back(step, slots_.data(), is_constant_, std::move(functions));
  }
}

absl::Status Frame::Call(RunContext& run, std::span<Tensor> arguments, Arguments use,
                         std::span<Tensor> results) {
  RETURN_IF_ERROR(CheckDepth(run, *plan_.region));
  if (MayHaveToStop(run.limits)) RETURN_IF_ERROR(run.limits.Check());
  for (size_t i = 0; i < arguments.size(); ++i) {
    const int slot = plan_.arguments[i];
    if (slot == Plan::kUnused) {
      if (use == Arguments::kConsume) run.buffers->Release(arguments[i]);
    } else if (use == Arguments::kConsume) {
      slots_[slot] = std::move(arguments[i]);
    } else {
      slots_[slot].ShareAs(arguments[i], arguments[i].shape());
    }
  }
  ++run.call_depth;
  if (run.tracer != nullptr) run.tracer->BeginCall(*plan_.region);
  absl::Status status = RunSteps(run);
  if (run.tracer != nullptr) run.tracer->End();
  --run.call_depth;
  if (status.ok()) status = TakeResults(results);
  if (!status.ok()) [[unlikely]] {
    for (size_t slot = 0; slot < slots_.size(); ++slot) {
      if (!is_constant_[slot]) run.buffers->Release(slots_[slot]);
    }
  }
  return status;
}

absl::Status Frame::RunSteps(RunContext& run) {
  const bool may_group = !run.is_deterministic && run.tracer == nullptr && run.stream == nullptr &&
                         run.workers->size() > 1;
  const bool is_traced = run.tracer != nullptr || tracing::IsRecorded(tracing::Kind::kStep);
  for (size_t index = 0; index < steps_.size(); ++index) {
    const Step* step = &plan_.steps[index];
    if (step->group_size > 1 && may_group) [[unlikely]] {
      RETURN_IF_ERROR(RunGroup(index, run));
      index += step->group_size - 1;
      step = &plan_.steps[index];
    } else if (step->liveness == Step::Liveness::kAlways || IsLive(index)) {
      const bool watched = is_traced || MayHaveToStop(run.limits);
      const absl::Status status = watched ? RunWatchedStep(index, run) : steps_[index].Run(run);
      if (!status.ok()) [[unlikely]]
        return InStep(status, *step);
    }
    for (const int slot : step->releases) run.buffers->Release(slots_[slot]);
  }
  return absl::OkStatus();
}

absl::Status Frame::RunWatchedStep(size_t index, RunContext& run) {
  RETURN_IF_ERROR(run.limits.Check());
  const Node& node = *plan_.steps[index].node;
  const tracing::Span span(tracing::Kind::kStep, node.name, node.op);
  if (run.tracer != nullptr) run.tracer->BeginStep(node, static_cast<int>(index));
  absl::Status status = steps_[index].Run(run);
  // Waiting for the GPU makes a traced step's time include its work there.
  if (status.ok() && run.stream != nullptr && (run.tracer != nullptr || tracing::WaitsForGpu()))
    status = run.stream->Wait();
  if (run.tracer != nullptr) run.tracer->End();
  return status;
}

absl::Status Frame::RunGroup(size_t first, RunContext& run) {
  std::vector<StepFrame*> live;
  for (size_t index = first; index < first + plan_.steps[first].group_size; ++index) {
    if (plan_.steps[index].liveness == Step::Liveness::kAlways || IsLive(index))
      live.push_back(&steps_[index]);
  }
  return groups_[first].Run(live, run);
}

bool Frame::IsLive(size_t index) {
  const Step& step = plan_.steps[index];
  const auto has_value = [&](const SlotUse& use) { return slots_[use.slot].has_value(); };
  live_[index] = step.liveness == Step::Liveness::kAnyInput
                     ? std::ranges::any_of(step.inputs, has_value)
                     : std::ranges::all_of(step.inputs, has_value) &&
                           std::ranges::all_of(step.gates, [&](int gate) {
                             return static_cast<bool>(live_[gate]);
                           });
  return live_[index];
}

absl::Status Frame::TakeResults(std::span<Tensor> results) {
  for (size_t i = 0; i < results.size(); ++i) {
    Tensor& value = slots_[plan_.results[i].slot];
    if (!value.has_value()) [[unlikely]] {
      return InvalidArgument("'%s' has no value: it is on the side of a Switch that was not taken",
                             plan_.region->results()[i].name());
    }
    if (plan_.results[i].is_last) {
      results[i] = std::move(value);
    } else {
      results[i] = value;
    }
  }
  return absl::OkStatus();
}

}  // namespace runnel

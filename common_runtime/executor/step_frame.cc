#include "common_runtime/executor/step_frame.h"

#include <algorithm>
#include <cstring>

#include "absl/container/inlined_vector.h"
#include "framework/base/errors.h"
#include "framework/execution/stream.h"
#include "framework/graph/shape_context.h"

namespace runnel {

StepFrame::StepFrame(const Step& step, Tensor* slots, const std::vector<bool>& is_constant,
                     std::vector<std::unique_ptr<FunctionRunner>> functions)
    : step_(&step) {
  const Node& node = *step.node;
  attrs_ = &node.attrs;
  functions_ = std::move(functions);
  for (const SlotUse& use : step.inputs) {
    const bool reads_value = std::ranges::count(step.shape_values, std::ssize(inputs_)) > 0;
    if (node.def->shape_function && !is_constant[use.slot])
      watches_.push_back({&slots[use.slot], {}, reads_value, {}});
    inputs_.push_back({&slots[use.slot], use.is_last});
  }
  for (int i = 0; i < node.num_outputs(); ++i) {
    outputs_.push_back({&slots[step.outputs[i]], node.output_types[i]});
    has_plain_outputs_ &= kPlainTypes.contains(node.output_types[i]);
  }
  output_shapes_.resize(outputs_.size());
}

inline bool StepFrame::PlanIsCurrent() const {
  for (const Watch& watch : watches_) {
    if (watch.tensor->shape() != watch.shape) return false;
    if (watch.reads_value &&
        !std::equal(watch.value.begin(), watch.value.end(), watch.tensor->data<char>()))
      return false;
  }
  return planned_;
}

absl::Status StepFrame::Replan() {
  planned_ = false;
  state_.reset();
  for (Shape& shape : output_shapes_) shape = Shape::UnknownRank();
  if (const ShapeFunction& shapes = step_->node->def->shape_function) {
    absl::InlinedVector<ShapeContext::Input, 6> described;
    for (const Input& input : inputs_) described.push_back({&input.tensor->shape(), input.tensor});
    ShapeContext context(*attrs_, described, output_shapes_, &plan_);
    RETURN_IF_ERROR(shapes(context));
  }
  extents_.clear();
  donors_.clear();
  const Outputs mode = step_->kernel->outputs();
  for (int i = 0; i < num_outputs(); ++i) {
    if (mode == Outputs::kSetByKernel) {
      if (output_shapes_[i].IsFullyKnown()) RETURN_IF_ERROR(output_shapes_[i].CheckConcrete());
      continue;
    }
    ASSIGN_OR_RETURN(const size_t bytes, TensorBytes(output_dtype(i), output_shapes_[i]));
    extents_.push_back({output_shapes_[i].num_elements(), bytes});
  }
  // Only a plain output may reuse an input's buffer, since a shared buffer could not be charged for
  // strings or objects.
  if (mode == Outputs::kMayOverwrite && has_plain_outputs_) {
    const std::vector<int>& releases = step_->releases;
    for (int i = 0; i < num_inputs(); ++i) {
      const bool dies = std::ranges::count(releases, step_->inputs[i].slot) > 0;
      if (dies && input(i).dtype() == output_dtype(0) && input(i).size() == extents_[0].size)
        donors_.push_back(inputs_[i].tensor);
    }
  }
  for (Watch& watch : watches_) {
    watch.shape = watch.tensor->shape();
    if (watch.reads_value)
      watch.value.assign(watch.tensor->data<char>(),
                         watch.tensor->data<char>() + watch.tensor->byte_size());
  }
  planned_ = true;
  return absl::OkStatus();
}

inline absl::Status StepFrame::AllocateOutputs() {
  size_t next = 0;
  for (Tensor* donor : donors_) {
    if (!donor->is_exclusive()) continue;
    output(0).ShareAs(*donor, output_shapes_[0]);
    next = 1;
    break;
  }
  for (; next < extents_.size(); ++next) {
    RETURN_IF_ERROR(buffers().AllocateInto(*outputs_[next].tensor, outputs_[next].dtype,
                                           output_shapes_[next], extents_[next].size,
                                           extents_[next].bytes));
  }
  return absl::OkStatus();
}

absl::Status StepFrame::ChargeOutputs() {
  for (const Output& output : outputs_) RETURN_IF_ERROR(output.tensor->ChargeContents());
  return absl::OkStatus();
}

absl::Status StepFrame::Run(RunContext& run) {
  run_ = &run;
  try {
    if (!PlanIsCurrent()) [[unlikely]]
      RETURN_IF_ERROR(Replan());
    RETURN_IF_ERROR(AllocateOutputs());
    if (has_plain_outputs_) return step_->kernel->Run(*this);
    RETURN_IF_ERROR(step_->kernel->Run(*this));
    return ChargeOutputs();
  } catch (const std::exception& exception) {
    planned_ = false;  // The kernel's state may be half made.
    return StatusOf(exception);
  }
}

absl::Status StepFrame::RunInPlace(RunContext& run) {
  run_ = &run;
  if (!PlanIsCurrent()) RETURN_IF_ERROR(Replan());
  rooms_.resize(num_outputs());
  for (int i = 0; i < num_outputs(); ++i) {
    if (!Compatible(output(i).shape(), output_shapes_[i]))
      return Internal("output %d is %v, not %v", i, output_shapes_[i], output(i).shape());
    rooms_[i] = output(i);
  }
  RETURN_IF_ERROR(step_->kernel->Run(*this));
  for (int i = 0; i < num_outputs(); ++i) {
    if (output(i).shape() != rooms_[i].shape())
      return Internal("output %d is %v, not %v", i, output(i).shape(), rooms_[i].shape());
    if (output(i).data() == rooms_[i].data()) continue;
    if (step_->node->on_device) {
      run.stream->CopyOnDevice({{{output(i).data(), rooms_[i].data(), rooms_[i].byte_size()}}});
    } else {
      CopyElements(output(i), 0, rooms_[i], 0, rooms_[i].size());
    }
    buffers().Release(output(i));
    output(i) = rooms_[i];
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<Tensor>> EvaluateNode(const Node& node, std::span<const Tensor> inputs,
                                                 const Device& device, RunContext& run) {
  Step step;
  step.node = &node;
  ASSIGN_OR_RETURN(step.kernel, device.kernels.Create(node));
  for (int i = 0; i < node.num_inputs(); ++i) step.inputs.push_back({i, false});
  for (int i = 0; i < node.num_outputs(); ++i) step.outputs.push_back(node.num_inputs() + i);
  std::vector<Tensor> slots(inputs.begin(), inputs.end());
  slots.resize(inputs.size() + node.num_outputs());
  RETURN_IF_ERROR(
      StepFrame(step, slots.data(), std::vector<bool>(slots.size(), true), {}).Run(run));
  slots.erase(slots.begin(), slots.begin() + node.num_inputs());
  return slots;
}

}  // namespace runnel

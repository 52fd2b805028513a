#include "common_runtime/session/workspace.h"

#include <algorithm>
#include <utility>

#include "common_runtime/executor/frame.h"
#include "framework/base/errors.h"
#include "framework/execution/stream.h"
#include "framework/tensor/variant.h"

namespace runnel {
namespace {

// Makes `output` the caller's own: unshared, aligned, and not a sliver that pins a large buffer.
absl::Status Detach(Tensor& output) {
  if (output.dtype() == DataType::kVariant) {
    ASSIGN_OR_RETURN(output, Retain(std::move(output)));
  } else if (!output.is_exclusive() || output.data() != output.buffer()->data() ||
             output.buffer()->size() > 2 * output.byte_size() + kBufferAlignment) {
    ASSIGN_OR_RETURN(output, output.Copy());
  }
  output.Uncharge();
  return absl::OkStatus();
}

}  // namespace

Workspace::Workspace(std::shared_ptr<Executable> executable, VariableTable* variables,
                     ResourceTable* resources)
    : executable_(std::move(executable)),
      variables_(variables != nullptr ? *variables : *executable_->state()->variables),
      resources_(resources != nullptr ? *resources : *executable_->state()->resources),
      runner_(executable_->managed() != nullptr ? executable_->managed()->NewRunner()
                                                : std::make_unique<Frame>(executable_->plan())),
      arguments_(executable_->plan().arguments.size()) {}

absl::Status Workspace::Run(std::span<const Tensor> inputs, std::span<Tensor> outputs,
                            const RunOptions& options) {
  SessionState& state = *executable_->state();
  const Accelerator* accelerator = executable_->device().accelerator;
  if (accelerator != nullptr && stream_ == nullptr) {
    ASSIGN_OR_RETURN(stream_, accelerator->OpenStream(state.MemoryOn(*accelerator)));
  }
  RunContext run = {.buffers = &buffers_,
                    .workers = state.workers.get(),
                    .variables = &variables_,
                    .resources = &resources_,
                    .files = &state.options.files,
                    .stream = stream_.get(),
                    .weights = &state.weights(),
                    .limits = options.limits,
                    .tracer = options.tracer,
                    .max_call_depth = state.options.max_call_depth,
                    .is_deterministic = state.options.is_deterministic};
  for (size_t i = 0; i < inputs.size(); ++i)
    arguments_[i] = Tensor::Borrow(inputs[i].dtype(), inputs[i].shape(), inputs[i].data());
  const int64_t allocations_before = buffers_.allocations();
  if (stream_ != nullptr) stream_->BeginRun(options.limits);
  absl::Status status =
      runner_->Call(run, arguments_, FunctionRunner::Arguments::kConsume, outputs);
  if (stream_ != nullptr) {
    // The GPU's error takes precedence, since the work that raised it came before anything that has
    // failed on the host.
    if (absl::Status queued = stream_->EndRun(); !queued.ok()) status = std::move(queued);
  }
  for (Tensor& output : outputs) {
    if (status.ok()) status = Detach(output);
  }
  if (!status.ok()) std::ranges::fill(outputs, Tensor());
  if (options.allocations != nullptr)
    *options.allocations = buffers_.allocations() - allocations_before;
  buffers_.Trim();
  return status;
}

size_t Workspace::idle_device_bytes() const {
  return stream_ == nullptr ? 0 : stream_->idle_bytes();
}

void Workspace::FreeIdle() {
  buffers_.FreeIdle();
  if (stream_ != nullptr) stream_->FreeIdle();
}

}  // namespace runnel

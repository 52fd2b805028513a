#include "compiler/jit/compilation.h"

#include <exception>
#include <utility>

#include "common_runtime/background/process_guard.h"
#include "common_runtime/tracing/span.h"
#include "compiler/passes/pipeline.h"
#include "framework/base/errors.h"
#include "framework/memory/budget.h"
#include "framework/platform/float_mode.h"

namespace runnel::jit {

lowering::LowerOptions LowerOptionsFor(const Options& options) {
  return {.gpu = options.accelerator != nullptr ? &options.accelerator->traits() : nullptr,
          .may_copy_variables = options.mode == Options::Mode::kRequire};
}

Compilation::Compilation(std::shared_ptr<const Plan> plan, lowering::Signature signature,
                         const Options& options, int workers, bool only_restores)
    : plan_(std::move(plan)),
      signature_(std::move(signature)),
      options_(options),
      workers_(workers),
      only_restores_(only_restores) {}

void Compilation::Advance() {
  const tracing::Span span(tracing::Kind::kCompile, only_restores_ ? "load cached code" : "compile",
                           plan_->steps.back().node->name);
  const ScopedFloatMode float_mode;
  const Budget::Scope budget(options_.budget.get());
  absl::Status status;
  try {
    if (!RunGuarded([&] { status = (this->*next_)(); }))
      status = absl::CancelledError("the process is exiting");
  } catch (const std::exception& exception) {
    status = StatusOf(exception);
  }
  if (!status.ok()) result_.emplace(std::move(status));
}

absl::Status Compilation::Lower() {
  ASSIGN_OR_RETURN(made_->lowered,
                   lowering::Lower(*plan_, lowering::FindVariables(*plan_), signature_, &culprit_,
                                   LowerOptionsFor(options_)));
  culprit_ = nullptr;
  next_ = &Compilation::Optimize;
  return absl::OkStatus();
}

absl::Status Compilation::Optimize() {
  RETURN_IF_ERROR(ir::Optimize(made_->lowered.module));
  ir::ForEachInstruction(made_->lowered.module.body, [&](const ir::Instruction& it) {
    made_->has_control_flow |= !it.blocks.empty();
  });
  next_ = options_.accelerator != nullptr ? &Compilation::ScheduleForGpu : &Compilation::Schedule;
  return absl::OkStatus();
}

absl::Status Compilation::ScheduleForGpu() {
  const schedule::GridTarget target =
      GridTargetFor(options_.accelerator->traits(), options_.is_deterministic);
  ASSIGN_OR_RETURN(device_, DeviceModuleBuilder::Begin(made_->lowered, target, options_));
  next_ = &Compilation::LoadKernel;
  return absl::OkStatus();
}

absl::Status Compilation::LoadKernel() {
  // The child of a fork may find the compile half done.
  if (!options_.accelerator->is_usable())
    return FailedPrecondition("the GPU belongs to the parent process");
  if (!device_->is_done()) return device_->LoadNextKernel();
  next_ = &Compilation::Finish;
  return absl::OkStatus();
}

absl::Status Compilation::Schedule() {
  const codegen::Machine& machine = codegen::Machine::Host();
  if (!scheduler_.has_value())
    scheduler_.emplace(made_->lowered.module, machine.TargetFor(workers_));
  RETURN_IF_ERROR(scheduler_->RunNextPass());
  if (!scheduler_->is_done()) return absl::OkStatus();
  native_.emplace(std::move(*scheduler_).Finish(), workers_, machine, options_.cache.get());
  if (only_restores_ && !native_->can_link()) return NotFound("the code cache lacks the code");
  next_ = native_->can_link() ? &Compilation::Finish : &Compilation::CompileRoutine;
  return absl::OkStatus();
}

absl::Status Compilation::CompileRoutine() {
  RETURN_IF_ERROR(native_->CompileNextRoutine());
  if (native_->can_link()) next_ = &Compilation::Finish;
  return absl::OkStatus();
}

absl::Status Compilation::Finish() {
  if (native_.has_value()) {
    ASSIGN_OR_RETURN(made_->native, std::move(*native_).Link());
  } else {
    made_->device = std::move(*device_).Finish();
  }
  made_->lowered.module = {};
  made_->is_restored = only_restores_;
  result_.emplace(std::move(made_));
  return absl::OkStatus();
}

}  // namespace runnel::jit

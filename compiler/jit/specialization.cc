#include "compiler/jit/specialization.h"

#include <chrono>
#include <utility>

#include "common_runtime/float_mode.h"
#include "compiler/passes/pipeline.h"
#include "framework/errors.h"
#include "framework/parallel.h"

namespace runnel::jit {

absl::StatusOr<std::shared_ptr<const Specialization>> Specialization::Compile(
    const Plan& plan, std::span<const lowering::VariableSource> variables,
    lowering::Signature signature, const Options& options, int workers, const Step** culprit) {
  const ScopedFloatMode float_mode;
  ASSIGN_OR_RETURN(lowering::Lowered lowered,
                   lowering::Lower(plan, variables, std::move(signature), culprit,
                                   {.ignores_placement = options.accelerator != nullptr}));
  *culprit = nullptr;
  RETURN_IF_ERROR(ir::Optimize(lowered.module));
  bool has_loop = false;
  ir::ForEachInstruction(lowered.module.body, [&](const ir::Instruction& it) {
    has_loop |= it.opcode == ir::Opcode::kWhile;
  });
  std::optional<DeviceModule> device;
  std::optional<NativeModule> native;
  if (options.accelerator != nullptr) {
    absl::StatusOr<DeviceModule> compiled =
        DeviceModule::Compile(lowered.module, *options.accelerator);
    if (!options.may_leave_accelerator) RETURN_IF_ERROR(compiled.status());
    if (compiled.ok()) device = *std::move(compiled);
  }
  if (options.accelerator == nullptr || options.may_leave_accelerator) {
    ASSIGN_OR_RETURN(native, NativeModule::Compile(lowered.module, workers));
  }
  lowered.module = {};
  return std::make_shared<Specialization>(
      Specialization{std::move(lowered), std::move(device), std::move(native), has_loop});
}

SpecializedCaller::SpecializedCaller(std::shared_ptr<const Specialization> specialization)
    : specialization_(std::move(specialization)), library_(specialization_->lowered.callees) {
  if (!specialization_->native.has_value()) return;
  caller_.emplace(*specialization_->native, &library_);
  // Calls of different sizes cannot be compared.
  if (specialization_->lowered.signature.is_fixed())
    pool_ = PoolChoice(specialization_->native->workers);
}

absl::Status SpecializedCaller::CallNative(RunContext& run, std::vector<Tensor>& outputs) {
  // The pool's size decides how kernels divide their work, and so their last bits.
  class CallerOnly final : public Workers {
   public:
    explicit CallerOnly(int size) : size_(size) {}
    int size() const override { return size_; }

   private:
    int size_;
  };
  const PoolChoice::Turn turn = pool_.Next();
  std::optional<CallerOnly> alone;
  std::optional<RunContext> own;
  if (!turn.uses_pool) own.emplace(run).workers = &alone.emplace(run.workers->size());
  RunContext& context = own.has_value() ? *own : run;
  library_.set_run(context);
  if (!turn.is_timed) return caller_->Call(context, symbols_, arguments_, outputs);
  const auto start = std::chrono::steady_clock::now();
  RETURN_IF_ERROR(caller_->Call(context, symbols_, arguments_, outputs));
  pool_.Record(std::chrono::steady_clock::now() - start, caller_->forks());
  return absl::OkStatus();
}

absl::Status SpecializedCaller::Call(Way way, RunContext& run, std::span<const Tensor> tensors,
                                     std::vector<Tensor>& outputs) {
  const lowering::Lowered& lowered = specialization_->lowered;
  arguments_.clear();
  for (const int index : lowered.parameters) arguments_.push_back(tensors[index].data());
  outputs.resize(std::ranges::count_if(lowered.results,
                                       [](const auto& source) { return !source.has_value(); }) +
                 lowered.written.size());
  RETURN_IF_ERROR(way == Way::kDevice
                      ? specialization_->device->Call(run, symbols_, arguments_, outputs)
                      : CallNative(run, outputs));
  for (int i = 0; i < std::ssize(lowered.results); ++i) {
    if (const std::optional<lowering::Opaque>& source = lowered.results[i])
      outputs.insert(outputs.begin() + i,
                     source->argument >= 0 ? tensors[source->argument] : source->constant);
  }
  return absl::OkStatus();
}

}  // namespace runnel::jit

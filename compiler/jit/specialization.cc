#include "compiler/jit/specialization.h"

#include <utility>

#include "common_runtime/float_mode.h"
#include "compiler/passes/pipeline.h"
#include "framework/errors.h"

namespace runnel::jit {

absl::StatusOr<std::shared_ptr<const Specialization>> Specialization::Compile(
    const Plan& plan, std::span<const lowering::VariableSource> variables,
    lowering::Signature signature, int workers, const Step** culprit) {
  const ScopedFloatMode float_mode;
  ASSIGN_OR_RETURN(lowering::Lowered lowered,
                   lowering::Lower(plan, variables, std::move(signature), culprit));
  *culprit = nullptr;
  RETURN_IF_ERROR(ir::Optimize(lowered.module));
  bool has_loop = false;
  ir::ForEachInstruction(lowered.module.body, [&](const ir::Instruction& it) {
    has_loop |= it.opcode == ir::Opcode::kWhile;
  });
  ASSIGN_OR_RETURN(NativeModule native, NativeModule::Compile(lowered.module, workers));
  lowered.module = {};
  return std::make_shared<Specialization>(
      Specialization{std::move(lowered), std::move(native), has_loop});
}

SpecializedCaller::SpecializedCaller(std::shared_ptr<const Specialization> specialization)
    : specialization_(std::move(specialization)),
      library_(specialization_->lowered.callees),
      caller_(specialization_->native, &library_) {}

absl::Status SpecializedCaller::Call(RunContext& run, std::span<const Tensor> tensors,
                                     std::vector<Tensor>& outputs) {
  const lowering::Lowered& lowered = specialization_->lowered;
  arguments_.clear();
  for (const int index : lowered.parameters) arguments_.push_back(tensors[index].data());
  outputs.resize(specialization_->native.program.results.size());
  library_.set_run(run);
  RETURN_IF_ERROR(caller_.Call(run, symbols_, arguments_, outputs));
  for (int i = 0; i < std::ssize(lowered.results); ++i) {
    if (const std::optional<lowering::Opaque>& source = lowered.results[i])
      outputs.insert(outputs.begin() + i,
                     source->argument >= 0 ? tensors[source->argument] : source->constant);
  }
  return absl::OkStatus();
}

}  // namespace runnel::jit

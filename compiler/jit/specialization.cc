#include "compiler/jit/specialization.h"

#include <chrono>
#include <utility>

#include "framework/base/errors.h"
#include "framework/base/parallel.h"

namespace runnel::jit {

SpecializedCaller::SpecializedCaller(std::shared_ptr<const Specialization> specialization)
    : specialization_(std::move(specialization)),
      library_(specialization_->lowered.callees, specialization_->lowered.rereads) {
  if (specialization_->device.has_value()) {
    device_caller_.emplace(*specialization_->device, &library_,
                           specialization_->lowered.written.size());
    return;
  }
  caller_.emplace(*specialization_->native, &library_);
  // Only code of a fixed shape is tried without the pool, since times of different sizes cannot be
  // compared.
  if (specialization_->lowered.signature.is_fixed())
    pool_ = PoolChoice(specialization_->native->workers);
}

absl::Status SpecializedCaller::CallNative(RunContext& run, const VariableSnapshot& snapshot,
                                           std::vector<Tensor>& outputs) {
  // These workers run everything on the calling thread, but report the pool's size. That size
  // decides how kernels divide their work, and so the last bits of their results.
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
  library_.Bind(context, snapshot.variables());
  arguments_.clear();
  for (const int index : specialization_->lowered.parameters)
    arguments_.push_back(snapshot.tensors()[index].data());
  if (!turn.is_timed) return caller_->Call(context, symbols_, arguments_, outputs);
  const auto start = std::chrono::steady_clock::now();
  RETURN_IF_ERROR(caller_->Call(context, symbols_, arguments_, outputs));
  pool_.Record(std::chrono::steady_clock::now() - start, caller_->forks());
  return absl::OkStatus();
}

absl::Status SpecializedCaller::CallDevice(RunContext& run, const VariableSnapshot& snapshot,
                                           std::vector<Tensor>& outputs) {
  std::vector<const Tensor*> arguments;
  for (const int index : specialization_->lowered.parameters)
    arguments.push_back(&snapshot.tensors()[index]);
  library_.Bind(run, snapshot.variables());
  return device_caller_->Call(run, symbols_, arguments, outputs);
}

absl::Status SpecializedCaller::Call(RunContext& run, const VariableSnapshot& snapshot,
                                     std::vector<Tensor>& outputs) {
  const lowering::Lowered& lowered = specialization_->lowered;
  outputs.resize(std::ranges::count_if(lowered.results,
                                       [](const auto& source) { return !source.has_value(); }) +
                 lowered.written.size());
  RETURN_IF_ERROR(device_caller_.has_value() ? CallDevice(run, snapshot, outputs)
                                             : CallNative(run, snapshot, outputs));
  for (int i = 0; i < std::ssize(lowered.results); ++i) {
    const std::optional<lowering::Opaque>& source = lowered.results[i];
    if (!source.has_value()) continue;
    Tensor& result = *outputs.insert(outputs.begin() + i, source->argument >= 0
                                                              ? snapshot.tensors()[source->argument]
                                                              : source->constant);
    if (device_caller_.has_value() && !result.host_accessible()) {
      ASSIGN_OR_RETURN(result, snapshot.download()(result));
    }
  }
  return absl::OkStatus();
}

}  // namespace runnel::jit

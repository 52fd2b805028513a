#ifndef RUNNEL_COMPILER_JIT_SPECIALIZATION_H_
#define RUNNEL_COMPILER_JIT_SPECIALIZATION_H_

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "compiler/jit/device_caller.h"
#include "compiler/jit/kernel_library.h"
#include "compiler/jit/native_module.h"
#include "compiler/jit/pool_choice.h"
#include "compiler/jit/variable_snapshot.h"
#include "compiler/lowering/lower.h"

namespace runnel::jit {

// A plan compiled for the calls that one signature covers. It is immutable.
struct Specialization {
  // Whether all the calls that it covers do the same work, so that their times can be compared.
  bool is_steady() const { return !has_control_flow && lowered.signature.is_fixed(); }

  lowering::Lowered lowered;  // The module's instructions have been dropped.
  // Exactly one of `device` and `native` is set.
  std::optional<DeviceModule> device;
  std::optional<NativeModule> native;
  bool has_control_flow = false;
  // Restored code comes from the code cache, which holds only code that has beaten the executor.
  bool is_restored = false;
};

// Calls a specialization, for one thread at a time.
class SpecializedCaller {
 public:
  explicit SpecializedCaller(std::shared_ptr<const Specialization> specialization);

  const std::shared_ptr<const Specialization>& specialization() const { return specialization_; }

  // Whether the code is valid for `tensors`, which are the plan's arguments and then its variables'
  // values. Call may follow only if this is true.
  bool Covers(std::span<const Tensor> tensors) {
    return specialization_->lowered.signature.Bind(tensors, symbols_);
  }
  // Returns the symbols of the call that Covers last accepted.
  std::span<const int64_t> symbols() const { return symbols_; }
  // Sets `outputs` to the plan's results, and then the new values of the variables that are
  // written.
  absl::Status Call(RunContext& run, const VariableSnapshot& snapshot,
                    std::vector<Tensor>& outputs);

 private:
  absl::Status CallNative(RunContext& run, const VariableSnapshot& snapshot,
                          std::vector<Tensor>& outputs);
  absl::Status CallDevice(RunContext& run, const VariableSnapshot& snapshot,
                          std::vector<Tensor>& outputs);

  std::shared_ptr<const Specialization> specialization_;
  KernelLibrary library_;
  std::optional<NativeCaller> caller_;
  std::optional<DeviceCaller> device_caller_;
  PoolChoice pool_;
  std::vector<int64_t> symbols_;
  std::vector<const void*> arguments_;
};

}  // namespace runnel::jit

#endif  // RUNNEL_COMPILER_JIT_SPECIALIZATION_H_

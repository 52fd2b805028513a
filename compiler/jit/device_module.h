#ifndef RUNNEL_COMPILER_JIT_DEVICE_MODULE_H_
#define RUNNEL_COMPILER_JIT_DEVICE_MODULE_H_

#include <memory>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "compiler/jit/options.h"
#include "compiler/lowering/lower.h"
#include "compiler/schedule/grid_program.h"
#include "framework/execution/accelerator.h"
#include "framework/execution/stream.h"

namespace runnel::jit {

// An optimized module as kernels that a GPU has loaded. It is immutable.
struct DeviceModule {
  schedule::GridProgram grid;  // Without the statements inside its kernels.
  std::vector<DeviceCode> kernels = {};
  std::vector<std::shared_ptr<const void>> handles = {};  // These keep the kernels loaded.
  // By call site: where its kernel wants each operand.
  std::vector<std::vector<Memory>> operand_memories = {};
};

schedule::GridTarget GridTargetFor(const AcceleratorTraits& traits, bool is_deterministic);

// Makes a device module, a kernel at a time.
class DeviceModuleBuilder {
 public:
  // UNIMPLEMENTED says why the options' accelerator cannot run the module without the host's help.
  static absl::StatusOr<DeviceModuleBuilder> Begin(const lowering::Lowered& lowered,
                                                   const schedule::GridTarget& target,
                                                   const Options& options);

  bool is_done() const { return module_.kernels.size() == module_.grid.kernels.size(); }
  absl::Status LoadNextKernel();
  DeviceModule Finish() &&;

 private:
  DeviceModuleBuilder(DeviceModule module, const schedule::GridTarget& target,
                      const Options& options)
      : module_(std::move(module)), target_(target), options_(options) {}

  absl::StatusOr<std::shared_ptr<const void>> Load(const schedule::Statement& kernel) const;

  DeviceModule module_;
  schedule::GridTarget target_;
  Options options_;
};

}  // namespace runnel::jit

#endif  // RUNNEL_COMPILER_JIT_DEVICE_MODULE_H_

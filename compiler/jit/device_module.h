#ifndef RUNNEL_COMPILER_JIT_DEVICE_MODULE_H_
#define RUNNEL_COMPILER_JIT_DEVICE_MODULE_H_

#include <memory>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "compiler/ir/ir.h"
#include "compiler/schedule/grid_program.h"
#include "framework/accelerator.h"
#include "framework/run_context.h"
#include "framework/stream.h"

namespace runnel::jit {

// An optimized module as one kernel on a GPU. It is immutable.
class DeviceModule {
 public:
  // UNIMPLEMENTED says why the GPU cannot run the module alone.
  static absl::StatusOr<DeviceModule> Compile(const ir::Module& module,
                                              const Accelerator& accelerator);

  // As NativeCaller::Call, on the run's stream, and from host memory to host memory. The run's
  // limits cannot stop it.
  absl::Status Call(RunContext& run, std::span<const int64_t> symbols,
                    std::span<const void* const> arguments, std::span<Tensor> results) const;

 private:
  DeviceModule(schedule::GridProgram grid, std::shared_ptr<const DeviceCode> code)
      : grid_(std::move(grid)), code_(std::move(code)) {}

  schedule::GridProgram grid_;  // Without its statements.
  std::shared_ptr<const DeviceCode> code_;
};

}  // namespace runnel::jit

#endif  // RUNNEL_COMPILER_JIT_DEVICE_MODULE_H_

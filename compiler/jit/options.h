#ifndef RUNNEL_COMPILER_JIT_OPTIONS_H_
#define RUNNEL_COMPILER_JIT_OPTIONS_H_

#include <cstdint>
#include <memory>

#include "absl/status/statusor.h"

namespace runnel {
class Accelerator;
class Budget;
class CodeCache;
namespace schedule {
struct GridProgram;
struct Statement;
}  // namespace schedule
}  // namespace runnel

namespace runnel::jit {

// Makes the handle of a kernel statement for an accelerator that runs no PTX.
using KernelLoader = absl::StatusOr<std::shared_ptr<const void>> (*)(
    const schedule::Statement& kernel, const schedule::GridProgram& grid);

// The settings of the just-in-time compiler.
struct Options {
  enum class Mode : uint8_t {
    kAuto,     // The executor answers until a region has proved hot.
    kAlways,   // A call waits for its code.
    kRequire,  // A call waits, and fails rather than leave arithmetic to the executor.
  };

  Mode mode = Mode::kAuto;
  // If this is set, a call waits for its code, and an input always takes the path that it took
  // first.
  bool is_deterministic = false;
  KernelLoader load_kernel = nullptr;
  // The compiler sets the rest for each plan. Without an accelerator the code is for the CPU.
  const Accelerator* accelerator = nullptr;
  std::shared_ptr<Budget> budget = nullptr;
  std::shared_ptr<CodeCache> cache = nullptr;
};

}  // namespace runnel::jit

#endif  // RUNNEL_COMPILER_JIT_OPTIONS_H_

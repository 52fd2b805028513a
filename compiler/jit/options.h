#ifndef RUNNEL_COMPILER_JIT_OPTIONS_H_
#define RUNNEL_COMPILER_JIT_OPTIONS_H_

#include <cstdint>

namespace runnel {
class Accelerator;
}  // namespace runnel

namespace runnel::jit {

struct Options {
  enum class Mode : uint8_t {
    kAuto,     // The executor answers until a region has proved hot.
    kAlways,   // A call waits for its code.
    kRequire,  // Likewise, and fails rather than leave arithmetic to the executor.
  };

  Mode mode = Mode::kAuto;
  // Each input then always takes the path that it took first. A call waits for its code.
  bool is_deterministic = false;
  // If not null, a whole plan with steps on it may become one kernel there. It must last as long as
  // the process.
  const Accelerator* accelerator = nullptr;
  // Such a plan is compiled for the CPU as well, and runs where it proves faster.
  bool may_leave_accelerator = false;
};

}  // namespace runnel::jit

#endif  // RUNNEL_COMPILER_JIT_OPTIONS_H_

#ifndef RUNNEL_COMPILER_JIT_OPTIONS_H_
#define RUNNEL_COMPILER_JIT_OPTIONS_H_

#include <cstdint>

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
};

}  // namespace runnel::jit

#endif  // RUNNEL_COMPILER_JIT_OPTIONS_H_

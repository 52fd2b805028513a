#ifndef RUNNEL_COMPILER_JIT_PROCESS_GUARD_H_
#define RUNNEL_COMPILER_JIT_PROCESS_GUARD_H_

#include "absl/functional/function_ref.h"

namespace runnel::jit {

// Runs a short piece of work that uses LLVM, whose global state survives neither a fork nor the
// destruction of statics. A fork and the process's exit wait for the pieces that have begun.
// Returns false, and runs nothing, once the process is exiting. Calls may nest.
bool RunGuarded(absl::FunctionRef<void()> work);

}  // namespace runnel::jit

#endif  // RUNNEL_COMPILER_JIT_PROCESS_GUARD_H_

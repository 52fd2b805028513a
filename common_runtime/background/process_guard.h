#ifndef RUNNEL_COMMON_RUNTIME_BACKGROUND_PROCESS_GUARD_H_
#define RUNNEL_COMMON_RUNTIME_BACKGROUND_PROCESS_GUARD_H_

#include <atomic>

#include "absl/functional/function_ref.h"

namespace runnel {

// Runs a short piece of work that uses LLVM or a GPU's libraries, whose global state survives
// neither a fork nor the destruction of statics. A fork and the process's exit wait for the pieces
// that have begun. Returns false, and runs nothing, once the process is exiting. Calls may nest.
bool RunGuarded(absl::FunctionRef<void()> work);

// Returns a flag that is set while a fork or the exit is waiting, so that a long piece of work can
// end early.
const std::atomic<bool>& GuardIsWanted();

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_BACKGROUND_PROCESS_GUARD_H_

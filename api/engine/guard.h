#ifndef RUNNEL_API_ENGINE_GUARD_H_
#define RUNNEL_API_ENGINE_GUARD_H_

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"

namespace runnel {

// Runs `body` at the border of an API, where an exception from a library must become a status.
absl::Status Guard(absl::FunctionRef<absl::Status()> body) noexcept;

}  // namespace runnel

#endif  // RUNNEL_API_ENGINE_GUARD_H_

#ifndef RUNNEL_TESTING_CHILD_PROCESS_H_
#define RUNNEL_TESTING_CHILD_PROCESS_H_

#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"

namespace runnel {

// Tells the parent what the child is about to try.
using Announce = absl::FunctionRef<void(std::string_view attempt)>;

// Runs `body` in a child of fork. Returns nothing if it ends well, and otherwise how it died and
// the last attempt that it announced. A child that spends `seconds` on one attempt dies.
std::string Survive(int seconds, absl::FunctionRef<void(Announce)> body);

}  // namespace runnel

#endif  // RUNNEL_TESTING_CHILD_PROCESS_H_

#ifndef RUNNEL_COMPILER_AOT_COMPILE_H_
#define RUNNEL_COMPILER_AOT_COMPILE_H_

#include "absl/status/statusor.h"
#include "common_runtime/executor/plan.h"
#include "compiler/aot/request.h"

namespace runnel::aot {

// Compiles a plan ahead of time into a C++ header and an object file. The code runs on one thread
// and links against libm alone. An error names the node that cannot be compiled.
absl::StatusOr<Files> Compile(const Plan& plan, const Request& request);

}  // namespace runnel::aot

#endif  // RUNNEL_COMPILER_AOT_COMPILE_H_

#ifndef RUNNEL_COMPILER_JIT_JIT_H_
#define RUNNEL_COMPILER_JIT_JIT_H_

#include <memory>

#include "common_runtime/executor/region_compiler.h"
#include "compiler/jit/options.h"

namespace runnel::jit {

// Returns the just-in-time compiler. A session hands it each plan, and it decides when the plan is
// compiled and which calls use the code. docs/compiler.md describes those decisions.
std::shared_ptr<const RegionCompiler> MakeJit(const Options& options);

}  // namespace runnel::jit

#endif  // RUNNEL_COMPILER_JIT_JIT_H_

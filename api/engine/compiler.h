#ifndef RUNNEL_API_ENGINE_COMPILER_H_
#define RUNNEL_API_ENGINE_COMPILER_H_

#include <memory>

#include "absl/status/statusor.h"
#include "common_runtime/executor/region_compiler.h"
#include "compiler/aot/request.h"
#include "compiler/jit/options.h"

namespace runnel {

// In a build without the compiler this is null, or an error if the options insist on one.
absl::StatusOr<std::shared_ptr<const RegionCompiler>> OpenCompiler(const jit::Options& options);

// As aot::Compile. In a build without the compiler it is an error.
absl::StatusOr<aot::Files> CompileAheadOfTime(const Plan& plan, const aot::Request& request);

}  // namespace runnel

#endif  // RUNNEL_API_ENGINE_COMPILER_H_

#include "api/engine/compiler.h"
#include "api/engine/kernel_loader.h"
#include "compiler/aot/compile.h"
#include "compiler/jit/jit.h"

namespace runnel {

absl::StatusOr<std::shared_ptr<const RegionCompiler>> OpenCompiler(const jit::Options& options) {
  return jit::MakeJit({options.mode, options.is_deterministic, GpuKernelLoader()});
}

absl::StatusOr<aot::Files> CompileAheadOfTime(const Plan& plan, const aot::Request& request) {
  return aot::Compile(plan, request);
}

}  // namespace runnel

#include "api/engine/compiler.h"

namespace runnel {

absl::StatusOr<std::shared_ptr<const RegionCompiler>> OpenCompiler(const jit::Options& options) {
  if (options.mode == jit::Options::Mode::kAuto) return nullptr;
  return absl::UnimplementedError("this build has no compiler; set RUNNEL_JIT to auto or off");
}

absl::StatusOr<aot::Files> CompileAheadOfTime(const Plan& /*plan*/,
                                              const aot::Request& /*request*/) {
  return absl::UnimplementedError("this build has no compiler");
}

}  // namespace runnel

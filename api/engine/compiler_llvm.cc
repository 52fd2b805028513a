#include "api/engine/compiler.h"
#include "compiler/jit/jit.h"

namespace runnel {

absl::StatusOr<std::shared_ptr<const RegionCompiler>> OpenCompiler(const jit::Options& options) {
  return jit::MakeJit(options);
}

}  // namespace runnel

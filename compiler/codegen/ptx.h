#ifndef RUNNEL_COMPILER_CODEGEN_PTX_H_
#define RUNNEL_COMPILER_CODEGEN_PTX_H_

#include <string>

#include "absl/status/statusor.h"
#include "compiler/schedule/grid_program.h"

namespace runnel::codegen {

// PTX for compute capability 8.0 and later, with one kernel. Its blocks must all run at once, and
// it takes the start of each global space and then the symbols.
absl::StatusOr<std::string> GeneratePtx(const schedule::GridProgram& grid, const std::string& name);

}  // namespace runnel::codegen

#endif  // RUNNEL_COMPILER_CODEGEN_PTX_H_

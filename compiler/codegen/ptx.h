#ifndef RUNNEL_COMPILER_CODEGEN_PTX_H_
#define RUNNEL_COMPILER_CODEGEN_PTX_H_

#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "compiler/schedule/grid_program.h"

namespace runnel::codegen {

std::string KernelName(int number);

// PTX with these of the program's kernel statements. It is for compute capability 9.0 and later if
// the target has clusters, and otherwise for 8.0. Every buffer must start on a multiple of 16
// bytes.
absl::StatusOr<std::string> GeneratePtx(std::span<const schedule::Statement* const> kernels,
                                        const schedule::GridProgram& grid,
                                        const schedule::GridTarget& target);

}  // namespace runnel::codegen

#endif  // RUNNEL_COMPILER_CODEGEN_PTX_H_

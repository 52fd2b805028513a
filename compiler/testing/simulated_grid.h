#ifndef RUNNEL_COMPILER_TESTING_SIMULATED_GRID_H_
#define RUNNEL_COMPILER_TESTING_SIMULATED_GRID_H_

#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "compiler/schedule/grid_program.h"

namespace runnel::codegen {

// Runs a GPU kernel's code on the host. Each thread is a fiber, and each warp and block runs as far
// ahead of the others as its barriers allow, so a missing one shows. A failed check is
// INVALID_ARGUMENT.
absl::StatusOr<std::vector<Tensor>> SimulateGrid(const schedule::GridProgram& grid,
                                                 std::span<const int64_t> symbols,
                                                 std::span<const Tensor> arguments);

}  // namespace runnel::codegen

#endif  // RUNNEL_COMPILER_TESTING_SIMULATED_GRID_H_

#ifndef RUNNEL_COMPILER_SIMULATOR_SIMULATED_GRID_H_
#define RUNNEL_COMPILER_SIMULATOR_SIMULATED_GRID_H_

#include <memory>

#include "absl/status/statusor.h"
#include "compiler/schedule/grid_program.h"

namespace runnel::codegen {

// Compiles a kernel statement for the host, and returns its handle for the simulated GPU. Each
// thread is a fiber, and each warp and block runs as far ahead of the others as its barriers allow,
// so a missing one shows.
absl::StatusOr<std::shared_ptr<const void>> LoadSimulatedKernel(const schedule::Statement& kernel,
                                                                const schedule::GridProgram& grid);

}  // namespace runnel::codegen

#endif  // RUNNEL_COMPILER_SIMULATOR_SIMULATED_GRID_H_

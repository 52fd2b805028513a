#ifndef RUNNEL_COMPILER_CODEGEN_GRID_NEST_EMITTER_H_
#define RUNNEL_COMPILER_CODEGEN_GRID_NEST_EMITTER_H_

#include "compiler/codegen/grid_dialect.h"
#include "compiler/codegen/memory.h"

namespace runnel::codegen {

// Emits one thread's share of a nest.
void EmitGridNest(const schedule::Statement& statement, const schedule::GridProgram& grid,
                  GridDialect& dialect, Memory& memory);

}  // namespace runnel::codegen

#endif  // RUNNEL_COMPILER_CODEGEN_GRID_NEST_EMITTER_H_
